import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { withQuery } from '@/lib/entry/dashboard/query';
import { RefreshDuring } from '../replays/refresh-while-running';
import { ReplayDialog } from '../replays/replay-dialog';
import { CountButton } from '../ui/count-link';
import { Notice } from '../ui/notice';

type OrphanedProps = {
  sourceId: string;
  count: number;
  /** On an event's own page. */
  eventId?: string;
};

/** Unrouted events of a deleted source, which can never have an endpoint. */
export function OrphanedNotice({ sourceId, count, eventId }: OrphanedProps): ReactNode {
  const t = useTranslations('events.orphaned');
  const filter = { status: 'unrouted', sourceId, isFilteredOut: 'false' };
  return (
    <Notice
      tone="warning"
      title={t('title', { count })}
      actions={
        <>
          {!eventId && (
            <CountButton count={count} href={withQuery('/events', filter)}>
              {t('review')}
            </CountButton>
          )}
          <ReplayDialog kind="discard" filter={filter} ids={eventId ? [eventId] : undefined} />
        </>
      }
    >
      {t('text', { count })}
      <RefreshDuring action="discard" />
    </Notice>
  );
}
