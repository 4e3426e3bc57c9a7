import { removeExpiredAccess } from '../accounts/remove-expired';
import { sendAlerts } from '../alerts/send-alerts';
import { expireAlerts, watchIncidents } from '../alerts/watch-incidents';
import { expireIdempotentCalls } from '../tenancy/idempotency';
import { finishEndpointDeletions } from '../endpoints/delete-endpoint';
import { pauseFailingEndpoints } from '../endpoints/pause-endpoint';
import { sealOldUrls } from '../endpoints/sealed-url';
import { backfillSearch } from '../logs/backfill-search';
import { scrubOldAnswers } from '../logs/old-answers';
import { sendMails } from '../outbox/send-mails';
import { HOUR, MINUTE, SECOND } from '../platform/duration';
import { log } from '../platform/log';
import { settings } from '../platform/settings';
import { expireAbandonedAttempts } from '../queue/abandoned-attempts';
import { rewindAfterClockChange } from '../queue/rewind';
import { advanceRechecks } from '../rechecks/advance-rechecks';
import { advanceReplays, finishReplays } from '../replays/advance-replays';
import { startRecoveries } from '../replays/start-recoveries';
import { expireEvents, expireFixedEvents } from '../retention/expire-events';
import { expireCounts, expireRejections, expireReplays, trimReplays } from '../retention/expire-records';
import { forgetDeleted } from '../retention/forget-deleted';
import { purgeWorkspaces } from '../retention/purge-workspaces';
import { mergeOldMinutes } from '../stats/merge-old-minutes';

/**
 * Background work other than attempts. `run` does one small step, and returns true if there may be more. Several
 * instances may run it at once. One that is `onRequest` also runs when `requestJobs` is called. One that
 * waits on other people's servers has a `loop` of its own, so that it holds up no other.
 */
type BackgroundJob = { run: () => Promise<boolean | void>; everyMs: number; onRequest?: true; loop?: Loop };

export const LOOPS = ['main', 'alerts', 'mail'] as const;
type Loop = (typeof LOOPS)[number];

const jobs = (): Record<string, BackgroundJob> => ({
  clockSetBack: { run: rewindAfterClockChange, everyMs: 2 * SECOND },
  abandonedAttempts: { run: expireAbandonedAttempts, everyMs: MINUTE },
  expiredAccess: { run: removeExpiredAccess, everyMs: MINUTE },
  recoveries: { run: startRecoveries, everyMs: 5 * SECOND, onRequest: true },
  replays: { run: advanceReplays, everyMs: 5 * SECOND, onRequest: true },
  rechecks: { run: advanceRechecks, everyMs: 2 * SECOND, onRequest: true },
  oldMinutes: { run: mergeOldMinutes, everyMs: 10 * MINUTE },
  finishedReplays: { run: finishReplays, everyMs: 5 * SECOND },
  endpointDeletions: { run: finishEndpointDeletions, everyMs: MINUTE, onRequest: true },
  oldEvents: { run: expireEvents, everyMs: 2 * SECOND },
  fixedEvents: { run: expireFixedEvents, everyMs: 5 * SECOND },
  oldRejections: { run: expireRejections, everyMs: MINUTE },
  oldReplays: { run: expireReplays, everyMs: MINUTE },
  surplusReplays: { run: trimReplays, everyMs: MINUTE },
  searchBackfill: { run: backfillSearch, everyMs: MINUTE },
  oldUrls: { run: sealOldUrls, everyMs: MINUTE },
  oldAnswers: { run: scrubOldAnswers, everyMs: MINUTE },
  oldCounts: { run: expireCounts, everyMs: HOUR },
  deletedSetup: { run: forgetDeleted, everyMs: MINUTE },
  deletedWorkspaces: { run: purgeWorkspaces, everyMs: MINUTE, onRequest: true },
  failingEndpoints: { run: pauseFailingEndpoints, everyMs: MINUTE },
  incidents: { run: watchIncidents, everyMs: settings().RELEVO_ALERT_DELAY / 4 },
  alerts: {
    run: sendAlerts,
    everyMs: Math.min(5 * SECOND, settings().RELEVO_ALERT_DELAY),
    onRequest: true,
    loop: 'alerts',
  },
  mail: { run: sendMails, everyMs: 2 * SECOND, onRequest: true, loop: 'mail' },
  oldAlerts: { run: expireAlerts, everyMs: HOUR },
  oldIdempotentCalls: { run: expireIdempotentCalls, everyMs: MINUTE },
});

const finishedAt = new Map<string, { wall: number; monotonic: number }>();

/** By either clock: the wall clock can be set back, and the monotonic one stands still while the machine sleeps. */
function isDue(name: string, everyMs: number): boolean {
  const last = finishedAt.get(name);
  return !last || Math.max(Math.abs(Date.now() - last.wall), performance.now() - last.monotonic) >= everyMs;
}

/** One step of each job whose time has come. Returns whether any has more. `only` picks those of one loop. */
export async function runBackgroundJobs({
  isRequested,
  only,
}: {
  isRequested: boolean;
  only?: Loop;
}): Promise<boolean> {
  let anyHasMore = false;
  for (const [name, { run, everyMs, onRequest, loop = 'main' }] of Object.entries(jobs())) {
    if (only && only !== loop) continue;
    if (!isDue(name, everyMs) && !(isRequested && onRequest)) continue;
    const hasMore = await run().catch((error: unknown) => log().error({ error, job: name }, 'A background job failed'));
    if (hasMore) finishedAt.delete(name);
    else finishedAt.set(name, { wall: Date.now(), monotonic: performance.now() });
    anyHasMore ||= !!hasMore;
  }
  return anyHasMore;
}
