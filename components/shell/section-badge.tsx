import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { badgeOf, LARGEST_BADGE } from '@/lib/entry/dashboard/badges';
import { Badge } from '../ui/badge';
import { countMark } from '../ui/count-link';
import type { Section } from './navigation';

export async function SectionBadge({ section }: { section: Section }): Promise<ReactNode> {
  const badge = await badgeOf(section);
  if (!badge) return null;
  if (badge === 'dot') {
    const label = (await getTranslations('overview'))('needsAttention');
    return <span role="img" aria-label={label} title={label} className="mr-1.5 size-2 rounded-full bg-warning" />;
  }
  const isExact = badge <= LARGEST_BADGE;
  return (
    <span {...(isExact && countMark(badge))}>
      <Badge tone={section === 'failed' ? 'danger' : 'warning'}>{isExact ? badge : `${LARGEST_BADGE}+`}</Badge>
    </span>
  );
}
