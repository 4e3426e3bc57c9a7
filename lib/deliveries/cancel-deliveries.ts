import type { Database, Prisma } from '../platform/database';

/**
 * Ends the deliveries that match and have not succeeded. An attempt under way keeps its claim, so its result is still
 * recorded. Returns how many were cancelled.
 */
export function cancelDeliveries(where: Prisma.Sql, tx: Database): Promise<number> {
  return tx.$executeRaw`
    UPDATE deliveries SET status = 'cancelled', next_attempt_at = NULL, due_at = NULL, extra_attempt = NULL
    WHERE (event_id, endpoint_id) IN (
      SELECT event_id, endpoint_id FROM deliveries WHERE ${where} AND status IN ('pending', 'retrying', 'failed')
      ORDER BY event_id, endpoint_id FOR UPDATE)`;
}
