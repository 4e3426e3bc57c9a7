import { z } from 'zod';
import { db, Prisma } from '../platform/database';
import { idSchema, lineOfText, oneOf, parseInput } from '../platform/input';
import { pageInput, toPage, type Page } from '../platform/paging';
import { allOf } from '../platform/sql';
import type { Tenant } from '../tenancy/tenant';
import { bodyContains } from './body-contains';
import { EVENT_COLUMNS, EVENT_STATUS, EVENT_STATUSES, ROUTINGS, type Event, type EventStatus } from './event';

export const listEventsInput = z.strictObject({
  ...pageInput,
  sourceId: idSchema.optional(),
  status: oneOf(EVENT_STATUSES).optional(),
  q: lineOfText(200).optional().describe("Our id, the provider's id, or text in the body."),
});
type Query = z.output<typeof listEventsInput>;

// Events in these states are few among many, so they are found from their deliveries.
const THROUGH_DELIVERIES: Partial<Record<EventStatus, string[]>> = {
  failed: ['failed'],
  pending: ['pending', 'retrying'],
  cancelled: ['cancelled'],
};

function conditions({ sourceId, status, q, cursor }: Query, id: Prisma.Sql): Prisma.Sql {
  return allOf(
    cursor && Prisma.sql`${id} < ${cursor}`,
    sourceId && Prisma.sql`event.source_id = ${sourceId}`,
    status && Prisma.sql`${EVENT_STATUS} = ${status}`,
    q &&
      Prisma.sql`(event.id = ${q} OR event.external_id = ${q} OR EXISTS (
        SELECT FROM payloads WHERE event_id = event.id AND ${bodyContains(q)}))`,
  );
}

/** The newest few of each stretch of an index, which the caller merges. That spares an index for every filter. */
function candidates({ workspaceId }: Tenant, query: Query): Prisma.Sql {
  const { status, limit } = query;
  const deliveryStatuses = status && THROUGH_DELIVERIES[status];
  if (deliveryStatuses) {
    return Prisma.sql`
      SELECT newest.id FROM endpoints endpoint, unnest(${deliveryStatuses}::text[]) wanted, LATERAL (
        SELECT event.id FROM deliveries delivery JOIN events event ON event.id = delivery.event_id
        WHERE delivery.endpoint_id = endpoint.id AND delivery.status = wanted
          AND ${conditions(query, Prisma.sql`delivery.event_id`)}
        ORDER BY delivery.event_id DESC LIMIT ${limit + 1}) newest
      WHERE endpoint.workspace_id = ${workspaceId}`;
  }
  const routings = status ? [status === 'delivered' ? 'routed' : status] : ROUTINGS;
  return Prisma.sql`
    SELECT newest.id FROM sources source, unnest(${routings}::text[]) wanted, LATERAL (
      SELECT event.id FROM events event
      WHERE event.source_id = source.id AND event.routing = wanted AND ${conditions(query, Prisma.sql`event.id`)}
      ORDER BY event.id DESC LIMIT ${limit + 1}) newest
    WHERE source.workspace_id = ${workspaceId}`;
}

export async function listEvents(tenant: Tenant, input: z.input<typeof listEventsInput> = {}): Promise<Page<Event>> {
  const query = parseInput(listEventsInput, input);
  const rows = await db().$queryRaw<Event[]>`
    SELECT ${EVENT_COLUMNS} FROM events event
    JOIN (SELECT DISTINCT id FROM (${candidates(tenant, query)}) candidate ORDER BY id DESC LIMIT ${query.limit + 1}) page
      USING (id)
    ORDER BY event.id DESC`;
  return toPage(rows, query.limit);
}
