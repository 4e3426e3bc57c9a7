/** An endpoint is down once this many attempts in a row have failed. One bad event among good ones never gets there. */
const DOWN_AFTER = 2;
/** Failures that lie further apart than this are no longer one outage. The default schedule's longest delay is a day. */
const LONGEST_GAP = `interval '2 days'`;

/**
 * The parts of a WITH that add the attempts in `recorded` to their endpoints' totals and health. A delivery that had its
 * extra attempt after an outage and still fails says nothing about the endpoint.
 */
export const TALLY_RECORDED = `
  by_minute AS (
    SELECT endpoint, max(started) AS at, count(*) - count(error) AS succeeded, count(error) AS errors,
      count(*) FILTER (WHERE becomes = 'failed' AND kind = 'scheduled') AS failed, sum(ms) AS total_ms, max(ms) AS slowest_ms,
      count(error) FILTER (WHERE NOT had_recovery) AS endpoint_errors
    FROM recorded GROUP BY endpoint, date_trunc('minute', started) ORDER BY endpoint, at
  ), tally AS (
    SELECT endpoint, max(at) AS at, sum(succeeded) AS succeeded, sum(errors) AS errors, sum(endpoint_errors) AS endpoint_errors
    FROM by_minute GROUP BY endpoint ORDER BY endpoint
  ), counted AS (
    INSERT INTO endpoint_counts AS sum (endpoint_id, at, succeeded, errors, failed, total_ms, slowest_ms)
    SELECT endpoint, date_trunc('minute', at), succeeded, errors, failed, total_ms, slowest_ms FROM by_minute
    ON CONFLICT (endpoint_id, at) DO UPDATE SET succeeded = sum.succeeded + excluded.succeeded,
      errors = sum.errors + excluded.errors, failed = sum.failed + excluded.failed,
      total_ms = sum.total_ms + excluded.total_ms, slowest_ms = greatest(sum.slowest_ms, excluded.slowest_ms)
  ), health AS (
    UPDATE endpoint_states SET
      recovered_at = CASE WHEN succeeded > 0 AND failure_streak >= ${DOWN_AFTER} THEN at ELSE recovered_at END,
      failure_streak = CASE WHEN succeeded > 0 THEN 0 ELSE least(failure_streak + endpoint_errors, 1e9) END,
      failing_since = CASE WHEN succeeded > 0 THEN NULL WHEN at - last_failure_at > ${LONGEST_GAP} THEN at ELSE least(failing_since, at) END,
      last_failure_at = CASE WHEN errors > 0 THEN at ELSE last_failure_at END
    FROM tally WHERE endpoint_id = endpoint AND CASE WHEN succeeded > 0 THEN failure_streak ELSE endpoint_errors END > 0
    RETURNING recovered_at
  )`;
