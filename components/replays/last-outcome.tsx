import { getTranslations } from 'next-intl/server';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { currentTenant } from '@/lib/entry/session/current-viewer';
import { JUST_ENDED_MS, lastEndedReplay } from '@/lib/replays/read-replays';
import type { Replay } from '@/lib/replays/replay';
import { Notice } from '../ui/notice';
import { CloseOutcome } from './close-outcome';
import { RefreshWhileRunning } from './refresh-while-running';
import { ReplayResults } from './replay-results';

const COOKIE = 'relevo-closed-replay';

/** What came of the bulk action that ended last, until it is closed or old. `running` are shown as under way. */
export async function LastOutcome({ running }: { running: Replay[] }): Promise<ReactNode> {
  const [t, tenant, jar] = await Promise.all([getTranslations('replays'), currentTenant(), cookies()]);
  const replay = await lastEndedReplay(
    tenant,
    running.map(({ id }) => id),
  );
  if (!replay || replay.id === jar.get(COOKIE)?.value) return null;
  const { id, action, status, results } = replay;
  return (
    <div className="relative *:first:pr-12">
      <Notice
        tone={results?.failed ? 'warning' : 'neutral'}
        title={t('outcome', { action: t(`action.${action}`), status })}
      >
        <ReplayResults replay={replay} />
        <RefreshWhileRunning replays={[replay]} />
      </Notice>
      <div className="absolute top-2 right-2">
        <CloseOutcome cookie={`${COOKIE}=${id}; path=/; max-age=${JUST_ENDED_MS / 1000}; samesite=lax`} />
      </div>
    </div>
  );
}
