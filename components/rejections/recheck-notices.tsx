import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { nameOf } from '@/lib/entry/dashboard/name-of';
import { withQuery } from '@/lib/entry/dashboard/query';
import { waitingCounts } from '@/lib/entry/dashboard/workspace';
import { currentTenant } from '@/lib/entry/session/current-viewer';
import { recentRechecks, type Recheck } from '@/lib/rechecks/recheck';
import { ButtonLink } from '../ui/button';
import { Time } from '../ui/format';
import { Notice } from '../ui/notice';
import { Refresh } from '../ui/refresh';

async function RecheckNotice({ sourceId, finishedAt, stoppedBy, ...counts }: Recheck): Promise<ReactNode> {
  const [t, source, waiting] = await Promise.all([getTranslations(), nameOf('source', sourceId), waitingCounts()]);
  const state = stoppedBy ? 'stopped' : finishedAt ? 'finished' : 'running';
  const hasHeld = counts.held > 0 && waiting.some((row) => row.sourceId === sourceId && row.status === 'held');
  return (
    <Notice
      tone={stoppedBy ? 'danger' : 'neutral'}
      title={t(`rejections.recheck.${state}`, { source })}
      actions={
        hasHeld && (
          <ButtonLink href={withQuery('/held', { sourceId })} size="sm">
            {t('rejections.recheck.held')}
          </ButtonLink>
        )
      }
    >
      {finishedAt ? <Time date={finishedAt} show="both" className="block" /> : <Refresh seconds={2} />}
      {t('done.rechecked', counts)} {stoppedBy && t(`errors.${stoppedBy}`)}
    </Notice>
  );
}

/** Rechecks that are under way or were cut short. `showsFinished` adds those that have just recovered something. */
export async function RecheckNotices({
  sourceId,
  showsFinished,
}: {
  sourceId?: string;
  showsFinished: boolean;
}): Promise<ReactNode> {
  return (await recentRechecks(await currentTenant()))
    .filter((recheck) => !sourceId || recheck.sourceId === sourceId)
    .filter(({ finishedAt, stoppedBy, recovered }) => !finishedAt || stoppedBy || (showsFinished && recovered > 0))
    .map((recheck) => <RecheckNotice key={recheck.sourceId} {...recheck} />);
}
