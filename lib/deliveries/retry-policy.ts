import type { Outcome } from '../egress/post';
import { DAY, SECOND } from '../platform/duration';
import type { AttemptKind, DeliveryStatus } from './delivery';

const LONGEST_POSTPONEMENT = DAY;

/** Where a delivery stands on its schedule. Times are in milliseconds. */
export type Progress = { status: DeliveryStatus; scheduledCount: number; nextAttemptAt: number | null };
export type FinishedAttempt = Pick<Outcome, 'statusCode' | 'error' | 'retryAfter'> & {
  kind: AttemptKind;
  endedAt: number;
};

/** The time that the endpoint asked us to wait for, or 0. */
function requestedTime({ statusCode, retryAfter, endedAt }: FinishedAttempt): number {
  if (!retryAfter || (statusCode !== 429 && statusCode !== 503)) return 0;
  const text = retryAfter.trim();
  // An HTTP date is in GMT, though one of its three forms does not say so.
  const time = /^\d+(\.\d+)?$/.test(text) ? endedAt + Number(text) * SECOND : Date.parse(`${text} GMT`);
  return Number.isNaN(time) ? 0 : Math.ceil(Math.min(time, endedAt + LONGEST_POSTPONEMENT));
}

/** The whole retry policy. `schedule` holds the delay before each retry. */
export function afterAttempt(before: Progress, attempt: FinishedAttempt, schedule: number[]): Progress {
  const isScheduled = attempt.kind === 'scheduled';
  const scheduledCount = before.scheduledCount + (isScheduled ? 1 : 0);
  if (!attempt.error) return { status: 'succeeded', scheduledCount, nextAttemptAt: null };

  if (!isScheduled) {
    const nextAttemptAt = before.nextAttemptAt && Math.max(before.nextAttemptAt, requestedTime(attempt));
    return { status: before.status, scheduledCount, nextAttemptAt };
  }
  const delay = schedule[before.scheduledCount];
  if (delay === undefined) return { status: 'failed', scheduledCount, nextAttemptAt: null };
  return {
    status: 'retrying',
    scheduledCount,
    nextAttemptAt: Math.max(attempt.endedAt + delay, requestedTime(attempt)),
  };
}
