import { setTimeout as sleep } from 'node:timers/promises';
import { runChores } from './chores';

const IDLE_MS = 500;
/** Between pieces of a long chore, so that it leaves the database to live traffic. */
const BREATH_MS = 10;

export type ChoreLoop = { request: () => void; stop: () => Promise<void> };

function startLoop(slow: boolean): ChoreLoop {
  let isRequested = false;
  let isStopped = false;
  let rest = new AbortController();

  async function loop(): Promise<void> {
    while (!isStopped) {
      const round = { isRequested, slow };
      isRequested = false;
      rest = new AbortController();
      const hasMore = await runChores(round);
      await sleep(BREATH_MS);
      if (!hasMore) await sleep(IDLE_MS, undefined, rest).catch(() => undefined);
    }
  }

  const looping = loop();
  return {
    request() {
      isRequested = true;
      rest.abort();
    },
    stop() {
      isStopped = true;
      rest.abort();
      return looping;
    },
  };
}

/** Does the chores in a process that stays up. */
export function startChoreLoop(): ChoreLoop {
  const loops = [startLoop(false), startLoop(true)];
  return {
    request: () => loops.forEach((loop) => loop.request()),
    stop: async () => void (await Promise.all(loops.map((loop) => loop.stop()))),
  };
}
