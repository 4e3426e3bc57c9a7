import { getFormatter, getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { CONCERNS } from '@/lib/alerts/concerns';
import { currentConcerns, currentFigure } from '@/lib/entry/dashboard/workspace';
import type { View } from '@/lib/logs/views';
import { Badge } from '../ui/badge';
import { countMark } from '../ui/count-link';
import type { Section } from './navigation';

/** The sections that list rows which need attention. */
const VIEWS: Partial<Record<Section, View>> = {
  failed: CONCERNS.deliveries_failed(undefined),
  held: CONCERNS.events_held(undefined),
  rejections: { of: 'rejections' },
};

/** The number of rows that the section lists, or else a dot if its page tells of a concern. The overview tells of all. */
export async function SectionBadge({ section }: { section: Section }): Promise<ReactNode> {
  const view = VIEWS[section];
  const count = view ? (await currentFigure(view)).count : 0;
  if (count > 0) {
    return (
      <span {...countMark(count)}>
        <Badge tone={section === 'failed' ? 'danger' : 'warning'}>{(await getFormatter()).number(count)}</Badge>
      </span>
    );
  }
  const isConcerned = (await currentConcerns()).some(
    ({ kind, subjectId }) => section === 'overview' || CONCERNS[kind](subjectId) === `/${section}`,
  );
  if (!isConcerned) return null;
  const label = (await getTranslations('overview'))('needsAttention');
  return <span role="img" aria-label={label} title={label} className="mr-1.5 size-2 rounded-full bg-warning" />;
}
