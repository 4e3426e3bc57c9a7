import type { Database } from '../platform/db/database';
import { fromMs } from '../platform/db/hot-statement';
import { byIndex } from '../platform/db/sql';
import { lockQueues } from './locks';
import { PLACE_IN_KEY } from './ordering';
import { ROW_BYTES } from './usage';

const UNORDERED = 'SELECT *, NULL::bigint AS order_place, false AS is_blocked FROM planned';
const PLACED = `
  ${UNORDERED} WHERE failure IS NULL AND key IS NULL
  UNION ALL
  SELECT *, ${PLACE_IN_KEY} FROM planned WHERE failure IS NULL AND key IS NOT NULL`;
const FAILED = `
  SELECT event, endpoint, workspace, weight, ${ROW_BYTES.delivery}, 'failed', failure, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false
  FROM planned WHERE failure IS NOT NULL`;
const COUNT_FAILED = `
  INSERT INTO endpoint_counts AS sum (endpoint_id, at, succeeded, errors, failed, failed_unsent, total_ms, slowest_ms)
  SELECT endpoint, date_trunc('minute', ${fromMs('at')}), 0, 0, count(*), count(*), 0, 0
  FROM planned WHERE failure IS NOT NULL GROUP BY 1, 2 ORDER BY 1, 2
  ON CONFLICT (endpoint_id, at) DO UPDATE SET failed = sum.failed + excluded.failed,
    failed_unsent = sum.failed_unsent + excluded.failed_unsent`;

/**
 * The parts of a WITH that store a delivery for each row of `planned`, which has these columns:
 *
 *   event, endpoint, workspace, weight, place (in the batch), at (in milliseconds)
 *   key:           its ordering key, if it has one
 *   failure:       a cause, if it begins as failed
 *   replay:        the replay whose pace it keeps to, if any
 *   claim, until:  a lease, if it is claimed from the start
 *
 * `isPlain` says that no row has a key or a failure. PostgreSQL sets up every part of a statement on each call, used or not.
 */
export const storePlanned = ({ isPlain }: { isPlain: boolean }): string => `
  added AS (
    INSERT INTO deliveries (event_id, endpoint_id, workspace_id, weight, stored_bytes, status, last_error, next_attempt_at,
      due_at, claim, leased_until, replay_id, order_key, order_place, is_blocked)
    SELECT event, endpoint, workspace, weight, ${ROW_BYTES.delivery}, 'pending', NULL, ${fromMs('at')},
      CASE WHEN replay IS NULL AND NOT is_blocked THEN ${fromMs('coalesce(until, at)')} END,
      claim, ${fromMs('until')}, replay, key, order_place, is_blocked
    FROM (${isPlain ? UNORDERED : PLACED}) placed
    ${isPlain ? '' : `UNION ALL ${FAILED}`}
  )${isPlain ? '' : `, failed_unsent AS (${COUNT_FAILED})`}`;

export type NewDelivery = { event: string; endpoint: string; weight: number; key?: string; failure?: string };
export type AddedDelivery = Pick<NewDelivery, 'event' | 'endpoint'> & { failure: string | null };

const ADD = `
  WITH planned AS (
    SELECT *, $2::text AS workspace, $3::bigint AS at, $4::text AS replay, NULL::text AS claim, NULL::bigint AS until
    FROM ROWS FROM (json_to_recordset($1::json) AS (event text, endpoint text, weight int, key text, failure text))
      WITH ORDINALITY given (event, endpoint, weight, key, failure, place)
    WHERE (SELECT true FROM deliveries WHERE event_id = event AND endpoint_id = endpoint) IS NULL
  ), ${storePlanned({ isPlain: false })}
  SELECT event, endpoint, failure FROM planned`;

/**
 * Gives stored events, which must be locked, their deliveries in this order. One that exists is left as it is. Returns those
 * that are new, and the bytes to add to the workspace's usage.
 */
export async function addDeliveries(
  deliveries: NewDelivery[],
  { workspaceId, replayId }: { workspaceId: string; replayId?: string },
  tx: Database,
): Promise<{ added: AddedDelivery[]; bytes: number }> {
  if (deliveries.length === 0) return { added: [], bytes: 0 };
  const orderedAt = deliveries.flatMap(({ endpoint, key }) => (key ? endpoint : []));
  if (orderedAt.length > 0) await lockQueues(orderedAt, tx);
  const added = await byIndex(
    (tx) =>
      tx.$queryRawUnsafe<AddedDelivery[]>(ADD, JSON.stringify(deliveries), workspaceId, Date.now(), replayId ?? null),
    tx,
  );
  return { added, bytes: added.length * ROW_BYTES.delivery };
}
