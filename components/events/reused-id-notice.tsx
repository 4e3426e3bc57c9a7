import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { withQuery } from '@/lib/entry/dashboard/query';
import { currentTenant } from '@/lib/entry/session/current-viewer';
import type { EventDetail } from '@/lib/events/event';
import { rejectionsOfEvent } from '@/lib/rejections/read-rejections';
import { ButtonLink } from '../ui/button';
import { CountButton } from '../ui/count-link';
import { Notice } from '../ui/notice';

/** Leads to the requests that had this event's id but another body, while they wait for a decision. */
export async function ReusedIdNotice({ event: { id } }: { event: EventDetail }): Promise<ReactNode> {
  const { count, latestId } = await rejectionsOfEvent(await currentTenant(), id);
  if (count === 0) return null;
  const t = await getTranslations('events.reused');
  const review =
    count === 1 ? (
      <ButtonLink href={`/rejections/${latestId}`} size="sm">
        {t('review')}
      </ButtonLink>
    ) : (
      <CountButton count={count} href={withQuery('/rejections', { eventId: id, reason: 'duplicate_differs' })}>
        {t('review')}
      </CountButton>
    );
  return (
    <Notice tone="warning" title={t('title', { count })} actions={review}>
      {t('text', { count })}
    </Notice>
  );
}
