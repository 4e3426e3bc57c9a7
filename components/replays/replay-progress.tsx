import { useTranslations } from 'next-intl';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { cancelReplayAction } from '@/lib/entry/actions/replays';
import { nameOf } from '@/lib/entry/dashboard/name-of';
import { isStalled } from '@/lib/entry/dashboard/stalled-replays';
import { replaysUnderWay } from '@/lib/entry/dashboard/workspace';
import type { Replay } from '@/lib/replays/replay';
import { ActionButton } from '../ui/form';
import { LastOutcome } from './last-outcome';
import { RefreshWhileRunning } from './refresh-while-running';
import { ReplayResults } from './replay-results';

export async function ReplayName({ replay }: { replay: Replay }): Promise<ReactNode> {
  const [t, isWaiting] = await Promise.all([getTranslations('replays'), isStalled(replay)]);
  const endpoint = replay.endpointId && (await nameOf('endpoint', replay.endpointId));
  return (
    <>
      <span className="block font-medium">{t(`action.${replay.action}`)}</span>
      {endpoint && <span className="block truncate text-xs text-muted">{endpoint}</span>}
      {isWaiting && <span className="block text-xs text-warning">{t('waitsForResume')}</span>}
    </>
  );
}

function ProgressBar({ replay: { action, done, total } }: { replay: Replay }): ReactNode {
  const t = useTranslations('replays');
  return (
    <div className="flex items-center gap-3">
      <progress
        aria-label={t(`action.${action}`)}
        value={done}
        max={Math.max(total, 1)}
        className="h-1.5 min-w-16 flex-1 appearance-none overflow-hidden rounded-full bg-line [&::-moz-progress-bar]:bg-ink [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-ink"
      />
      <span className="min-w-24 text-code whitespace-nowrap text-muted tabular-nums">
        {t('progress', { done, total })}
      </span>
    </div>
  );
}

export function ReplayProgress({ replay }: { replay: Replay }): ReactNode {
  const isRunning = replay.status === 'running';
  return (
    <div className="grid grid-cols-1 gap-1">
      {isRunning && <ProgressBar replay={replay} />}
      {(!isRunning || replay.results) && <ReplayResults replay={replay} />}
    </div>
  );
}

export function StopButton({ replay: { id, status } }: { replay: Replay }): ReactNode {
  const t = useTranslations('replays');
  return (
    status === 'running' && (
      <ActionButton action={cancelReplayAction} values={{ id }} size="sm">
        {t('cancel')}
      </ActionButton>
    )
  );
}

/** Those under way, and what came of the last. Above a log, a recovery that came and went by itself would move the rows. */
export async function RunningReplays({ isAboveLog }: { isAboveLog?: boolean }): Promise<ReactNode> {
  const running = await replaysUnderWay();
  const replays = running.filter(({ action }) => !isAboveLog || action !== 'recover');
  return (
    <>
      {replays.map((replay) => (
        <div
          key={replay.id}
          className="flex flex-wrap items-center gap-x-5 gap-y-2 rounded-xl border bg-surface px-4 py-3 shadow-xs"
        >
          <div className="min-w-0 flex-1 basis-52">
            <ReplayName replay={replay} />
          </div>
          <div className="flex-2 basis-48">
            <ReplayProgress replay={replay} />
          </div>
          <StopButton replay={replay} />
        </div>
      ))}
      <LastOutcome running={running} />
      <RefreshWhileRunning replays={replays} />
    </>
  );
}
