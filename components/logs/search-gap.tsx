import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { List } from '@/lib/entry/dashboard/load-list';
import { ButtonLink } from '../ui/button';
import { Notice } from '../ui/notice';

/** Says so when the rows on a page are not next to each other in the results. `onward` leads to what lies between. */
export function SearchGap({ list: { foundAhead }, onward }: { list: List<unknown>; onward: string }): ReactNode {
  const t = useTranslations('logs.gap');
  if (!foundAhead) return null;
  return (
    <Notice
      title={t('title')}
      actions={
        <ButtonLink href={onward} size="sm">
          {t('action')}
        </ButtonLink>
      }
    >
      {t('text', { count: foundAhead })}
    </Notice>
  );
}
