import { removeExpiredAccess } from '../auth/remove-expired';
import { finishEndpointDeletions } from '../deliveries/delete-endpoint';
import { pauseFailingEndpoints } from '../deliveries/pause-endpoint';
import { HOUR, MINUTE, SECOND } from '../platform/duration';
import { log } from '../platform/log';
import { processWide } from '../platform/process-wide';
import { advanceReplays, finishReplays } from '../replays/advance-replays';
import { startRecoveries } from '../replays/start-recoveries';
import { expireEvents, expireMendedEvents } from '../retention/expire-events';
import { expireCounts, expireRejections, expireReplays } from '../retention/expire-records';
import { forgetDeleted } from '../retention/forget-deleted';
import { purgeWorkspaces } from '../retention/purge-workspaces';

/**
 * Background work other than attempts. `run` does one small piece, and returns true if there may be more. Several
 * instances may run it at once. One that is `onRequest` also runs when `requestChores` is called.
 */
type Chore = { run: () => Promise<boolean | void>; everyMs: number; onRequest?: true };

const chores = (): Record<string, Chore> => ({
  expiredAccess: { run: removeExpiredAccess, everyMs: MINUTE },
  recoveries: { run: startRecoveries, everyMs: 5 * SECOND, onRequest: true },
  replays: { run: advanceReplays, everyMs: 5 * SECOND, onRequest: true },
  finishedReplays: { run: finishReplays, everyMs: 5 * SECOND },
  endpointDeletions: { run: finishEndpointDeletions, everyMs: MINUTE, onRequest: true },
  oldEvents: { run: expireEvents, everyMs: 2 * SECOND },
  mendedEvents: { run: expireMendedEvents, everyMs: 5 * SECOND },
  oldRejections: { run: expireRejections, everyMs: MINUTE },
  oldReplays: { run: expireReplays, everyMs: MINUTE },
  oldCounts: { run: expireCounts, everyMs: HOUR },
  deletedSetup: { run: forgetDeleted, everyMs: MINUTE },
  deletedWorkspaces: { run: purgeWorkspaces, everyMs: MINUTE, onRequest: true },
  failingEndpoints: { run: pauseFailingEndpoints, everyMs: MINUTE },
});

const nextRuns = processWide('chores', () => new Map<string, number>());

/** One piece of each chore whose time has come. Returns whether any has more. */
export async function runChores({ isRequested }: { isRequested: boolean }): Promise<boolean> {
  let anyHasMore = false;
  for (const [name, { run, everyMs, onRequest }] of Object.entries(chores())) {
    if (Date.now() < (nextRuns().get(name) ?? 0) && !(isRequested && onRequest)) continue;
    const hasMore = await run().catch((error: unknown) => log().error({ error, chore: name }, 'A chore failed'));
    nextRuns().set(name, hasMore ? 0 : Date.now() + everyMs);
    if (hasMore) anyHasMore = true;
  }
  return anyHasMore;
}
