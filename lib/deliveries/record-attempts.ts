import { db } from '../platform/database';
import type { AttemptResult } from './attempt';

// A delivery that was cancelled meanwhile stays so, unless the attempt succeeded. One for which an extra attempt was
// asked meanwhile is due again at once.
const RECORD_ATTEMPTS = `
  WITH result AS (
    SELECT * FROM json_to_recordset($1::json) AS result (
      "eventId" text, "endpointId" text, claim text, kind text, "startedAt" timestamp, "durationMs" int,
      "statusCode" int, error text, "errorDetail" text, response text, status text, "scheduledCount" int,
      "nextAttemptAt" timestamp)
  ), recorded AS (
    UPDATE deliveries delivery SET
      status = CASE WHEN delivery.status = 'cancelled' AND error IS NOT NULL THEN 'cancelled' ELSE result.status END,
      next_attempt_at = CASE WHEN delivery.status <> 'cancelled' THEN "nextAttemptAt" END,
      extra_attempt = CASE WHEN error IS NOT NULL AND kind = 'scheduled' THEN extra_attempt END,
      due_at = CASE
        WHEN error IS NOT NULL AND kind = 'scheduled' AND extra_attempt IS NOT NULL THEN "startedAt"
        WHEN delivery.status <> 'cancelled' THEN "nextAttemptAt" END,
      claim = NULL, leased_until = NULL, attempt_count = attempt_count + 1, scheduled_count = "scheduledCount",
      last_attempt_at = "startedAt", last_status_code = "statusCode", last_error = error
    FROM result
    WHERE event_id = "eventId" AND endpoint_id = "endpointId" AND delivery.claim = result.claim
    RETURNING result.*, attempt_count, due_at
  ), logged AS (
    INSERT INTO attempts (event_id, endpoint_id, number, kind, retry, started_at, duration_ms, status_code, error,
      error_detail, response)
    SELECT "eventId", "endpointId", attempt_count, kind, CASE WHEN kind = 'scheduled' THEN "scheduledCount" - 1 END,
      "startedAt", "durationMs", "statusCode", error, "errorDetail", response
    FROM recorded
  )
  SELECT json_object_agg("eventId" || "endpointId", extract(epoch FROM due_at) * 1000) AS due
  FROM recorded WHERE due_at IS NOT NULL`;

/** Writes each result whose claim still stands. Returns when each delivery is due again, if it is. */
export async function recordAttempts(results: AttemptResult[]): Promise<(number | undefined)[]> {
  const rows = results.map(({ eventId, endpointId, claim, kind, startedAt, durationMs, outcome, progress }) => ({
    eventId,
    endpointId,
    claim,
    kind,
    startedAt: new Date(startedAt),
    durationMs,
    statusCode: outcome.statusCode,
    error: outcome.error ?? undefined,
    errorDetail: outcome.errorDetail ?? undefined,
    response: outcome.response ?? undefined,
    status: progress.status,
    scheduledCount: progress.scheduledCount,
    nextAttemptAt: progress.nextAttemptAt ? new Date(progress.nextAttemptAt) : undefined,
  }));
  const [{ due }] = await db().$queryRawUnsafe<[{ due: Record<string, number> | null }]>(
    RECORD_ATTEMPTS,
    JSON.stringify(rows),
  );
  return results.map(({ eventId, endpointId }) => due?.[eventId + endpointId]);
}
