import { fromMs, hotStatement } from '../platform/hot-statement';
import type { AttemptResult } from './attempt';

// A delivery that was cancelled meanwhile stays so, unless the attempt succeeded. One for which an extra attempt was
// asked meanwhile is due again at once. Rows are updated in the order of their keys, as in a cancellation.
const record = hotStatement<Record<string, number> | null>(
  'record_attempts',
  ['jsonb'],
  `WITH result AS (
    SELECT *, ${fromMs('at')} AS started, ${fromMs('next')} AS next_at FROM jsonb_to_recordset($1) AS result (
      event text COLLATE "C", endpoint text COLLATE "C", claim text, kind text, at bigint, ms int, code int, error text,
      detail text, response text, status text, scheduled int, next bigint)
    ORDER BY event, endpoint
  ), recorded AS (
    UPDATE deliveries delivery SET
      status = CASE WHEN delivery.status = 'cancelled' AND error IS NOT NULL THEN 'cancelled' ELSE result.status END,
      next_attempt_at = CASE WHEN delivery.status <> 'cancelled' THEN next_at END,
      extra_attempt = CASE WHEN error IS NOT NULL AND kind = 'scheduled' THEN extra_attempt END,
      due_at = CASE
        WHEN error IS NOT NULL AND kind = 'scheduled' AND extra_attempt IS NOT NULL THEN started
        WHEN delivery.status <> 'cancelled' THEN next_at END,
      claim = NULL, leased_until = NULL, attempt_count = attempt_count + 1, scheduled_count = scheduled,
      last_attempt_at = started, last_status_code = code, last_error = error
    FROM result
    WHERE event_id = event AND endpoint_id = endpoint AND delivery.claim = result.claim
    RETURNING result.*, attempt_count, due_at
  ), logged AS (
    INSERT INTO attempts (event_id, endpoint_id, number, kind, retry, started_at, duration_ms, status_code, error,
      error_detail, response)
    SELECT event, endpoint, attempt_count, kind, CASE WHEN kind = 'scheduled' THEN scheduled - 1 END, started, ms, code,
      error, detail, response
    FROM recorded
  )
  SELECT json_object_agg(event || endpoint, extract(epoch FROM due_at) * 1000) FROM recorded WHERE due_at IS NOT NULL`,
);

/** Writes each result whose claim still stands. Returns when each delivery is due again, if it is. */
export async function recordAttempts(results: AttemptResult[]): Promise<(number | undefined)[]> {
  const rows = results.map(({ eventId, endpointId, claim, kind, startedAt, durationMs, outcome, progress }) => ({
    event: eventId,
    endpoint: endpointId,
    claim,
    kind,
    at: startedAt,
    ms: durationMs,
    code: outcome.statusCode,
    error: outcome.error ?? undefined,
    detail: outcome.errorDetail ?? undefined,
    response: outcome.response ?? undefined,
    status: progress.status,
    scheduled: progress.scheduledCount,
    next: progress.nextAttemptAt ?? undefined,
  }));
  const due = await record(JSON.stringify(rows));
  return results.map(({ eventId, endpointId }) => due?.[eventId + endpointId]);
}
