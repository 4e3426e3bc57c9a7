import type { ReactNode } from 'react';
import { isStalled } from '@/lib/entry/dashboard/stalled-replays';
import { replaysUnderWay } from '@/lib/entry/dashboard/workspace';
import type { Replay } from '@/lib/replays/replay';
import { Refresh } from '../ui/refresh';

/** Every second, unless all wait for a paused endpoint. */
export async function RefreshWhileRunning({ replays }: { replays: Replay[] }): Promise<ReactNode> {
  for (const replay of replays)
    if (replay.status === 'running' && !(await isStalled(replay))) return <Refresh seconds={1} />;
  // A cancelled one is still being taken back, or has attempts under way.
  return replays.some(({ status, results }) => status === 'cancelled' && results?.waiting) && <Refresh seconds={2} />;
}

/** For a notice that goes once a replay of this kind has done its work. */
export async function RefreshDuring({ action }: Pick<Replay, 'action'>): Promise<ReactNode> {
  return <RefreshWhileRunning replays={(await replaysUnderWay()).filter((replay) => replay.action === action)} />;
}
