import { byIndex } from '../platform/db/sql';
import type { FailureGroup } from './failures';

/** How many failed attempts of other causes are passed over in search of a cause's first. */
const MOST_PASSED = 500;
/** So that a statement reads no more than a step of a count does. */
const CAUSES_AT_ONCE = 40;

export type Cause = Pick<FailureGroup, 'endpointId' | 'error' | 'statusCode' | 'since'> & { oldestEventId: string };

/**
 * When each cause was first met, since the oldest event that waits for it arrived. Behind a long run of other causes it
 * is when that event met it. Null for a cause that keeps any attempt from being made.
 */
export async function firstMet(causes: Cause[]): Promise<(Date | null)[]> {
  if (causes.length === 0) return [];
  const rows = await byIndex(
    (tx) => tx.$queryRaw<{ at: Date | null }[]>`
    SELECT coalesce(
      (SELECT started_at FROM (
        SELECT started_at, error, status_code FROM attempts
        WHERE endpoint_id = "endpointId" AND (number > 1 OR error IS NOT NULL) AND started_at >= since
        ORDER BY started_at LIMIT ${MOST_PASSED}) attempt
      WHERE (attempt.error, status_code) IS NOT DISTINCT FROM (cause.error, "statusCode") LIMIT 1),
      (SELECT min(started_at) FILTER (WHERE (attempts.error, status_code) IS NOT DISTINCT FROM (cause.error, "statusCode"))
      FROM attempts WHERE event_id = "oldestEventId" AND endpoint_id = "endpointId")) AS at
    FROM ROWS FROM (json_to_recordset(${JSON.stringify(causes.slice(0, CAUSES_AT_ONCE))}::json)
      AS ("endpointId" text, "oldestEventId" text, error text, "statusCode" int, since timestamp))
      WITH ORDINALITY cause ("endpointId", "oldestEventId", error, "statusCode", since, place)
    ORDER BY place`,
  );
  return [...rows.map(({ at }) => at), ...(await firstMet(causes.slice(CAUSES_AT_ONCE)))];
}
