// Conditions on what once happened to a delivery, whatever has become of it since. They expect the table as `delivery`.
import { Prisma } from '../platform/db/database';
import { allOf, receivedWithin } from '../platform/db/sql';
import { settings } from '../platform/settings';
import { ofItsEvent } from './event-filter';

type Period = { from?: string; to?: string };

const STARTED = Prisma.sql`started_at`;
const ENDED = Prisma.sql`started_at + duration_ms * interval '1 millisecond'`;

const during = (time: Prisma.Sql, { from, to }: Period): Prisma.Sql =>
  allOf(
    from && Prisma.sql`${time} >= ${new Date(from)}::timestamp`,
    to && Prisma.sql`${time} < ${new Date(to)}::timestamp`,
  );

const someAttempt = (fits: Prisma.Sql): Prisma.Sql =>
  Prisma.sql`(SELECT bool_or(${fits}) FROM attempts WHERE event_id = delivery.event_id AND endpoint_id = delivery.endpoint_id) IS TRUE`;

export function hadAttempt(result: 'succeeded' | 'failed', period: Period): Prisma.Sql {
  return allOf(
    during(Prisma.sql`last_attempt_at`, { from: period.from }),
    someAttempt(allOf(Prisma.sql`(error IS NULL) = ${result === 'succeeded'}`, during(STARTED, period))),
  );
}

// A retry overwrites the cause. Only the totals then tell it from a delivery that was cancelled before its first attempt.
const FAILED_UNSENT = Prisma.sql`(status = 'failed' OR last_error = 'unreadable_body' OR (attempt_count > 0 AND ${ofItsEvent(Prisma.sql`(
  SELECT bool_or(failed_unsent > 0) FROM endpoint_counts WHERE endpoint_id = delivery.endpoint_id
    AND at IN (date_trunc('minute', event.received_at), date_trunc('hour', event.received_at)))`)}))`;

/** It became failed in this period. One that failed without an attempt did so when its event arrived. */
export function becameFailed(period: Period, time: Prisma.Sql = STARTED): Prisma.Sql {
  const retries = settings().RELEVO_RETRY_SCHEDULE.length;
  const wasLast = Prisma.sql`error IS NOT NULL AND retry = delivery.scheduled_count - 1
    AND (delivery.status = 'failed' OR retry >= ${retries}::int OR error = 'loop')`;
  return Prisma.sql`CASE
    WHEN status IN ('pending', 'retrying') THEN false
    WHEN scheduled_count = 0 THEN ${allOf(receivedWithin(Prisma.sql`event_id`, period), FAILED_UNSENT)}
    WHEN status = 'succeeded' AND attempt_count = scheduled_count THEN false
    ELSE ${someAttempt(allOf(wasLast, during(time, period)))} END`;
}

/** Its event had arrived by then, and no attempt had succeeded. */
export function wasUndelivered(at: string): Prisma.Sql {
  const succeeded = someAttempt(allOf(Prisma.sql`error IS NULL`, during(ENDED, { to: at })));
  return allOf(
    receivedWithin(Prisma.sql`event_id`, { to: at }),
    Prisma.sql`(status <> 'succeeded' OR NOT (${succeeded}))`,
  );
}

export const wasFailed = (at: string): Prisma.Sql => allOf(becameFailed({ to: at }, ENDED), wasUndelivered(at));
