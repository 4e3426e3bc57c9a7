import { Prisma } from '../platform/db/database';
import { allOf, byIndex, receivedWithin } from '../platform/db/sql';
import type { DeliveryStatus } from '../queue/delivery-state';

/** How many deliveries are read, over all the endpoints that are asked about. */
const MOST_ROWS = 1000;
const LEAST_EACH = 10;

/** `counts` is by source id. Unless `isWhole`, the endpoint has more deliveries than were read. */
type BySource = { counts: Record<string, number>; isWhole: boolean };

/** Which sources each endpoint's deliveries in these states came from. */
export async function sourcesOfDeliveries(
  endpointIds: string[],
  statuses: readonly DeliveryStatus[],
  from?: Date,
): Promise<Map<string, BySource>> {
  const ids = [...new Set(endpointIds)];
  const found = new Map(ids.map((id): [string, BySource] => [id, { counts: {}, isWhole: true }]));
  if (ids.length === 0) return found;
  const limit = Math.max(LEAST_EACH, Math.floor(MOST_ROWS / ids.length));
  const isInTime = allOf(receivedWithin(Prisma.sql`event_id`, { from: from?.toISOString() }));
  // With the status in an array and in the order, the planner must take the index on (status, endpoint, event).
  const rows = await byIndex(
    (tx) => tx.$queryRaw<{ endpointId: string; sourceId: string; count: number; isWhole: boolean }[]>`
    SELECT endpoint AS "endpointId", (SELECT source_id FROM events WHERE id = event_id) AS "sourceId", count(*)::int,
      sum(count(*)) OVER (PARTITION BY endpoint) < ${limit}::int AS "isWhole"
    FROM unnest(${ids}::text[]) endpoint, LATERAL (
      SELECT event_id FROM unnest(${statuses}::text[]) wanted, LATERAL (
        SELECT event_id FROM deliveries WHERE status = ANY(ARRAY[wanted]) AND endpoint_id = endpoint AND ${isInTime}
        ORDER BY status DESC, event_id DESC LIMIT ${limit}) newest
      LIMIT ${limit}) delivery
    GROUP BY 1, 2`,
  );
  for (const { endpointId, sourceId, count, isWhole } of rows) {
    const bySource = found.get(endpointId)!;
    bySource.counts[sourceId] = count;
    bySource.isWhole = isWhole;
  }
  return found;
}
