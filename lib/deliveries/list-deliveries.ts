import { z } from 'zod';
import { db, Prisma } from '../platform/database';
import { idSchema, oneOf, parseInput } from '../platform/input';
import { pageInput, toPage, type Page } from '../platform/paging';
import { allOf } from '../platform/sql';
import type { Tenant } from '../tenancy/tenant';
import { DELIVERY_STATUSES, deliveryKey, selectDeliveries, withId, type Delivery } from './delivery';

export const listDeliveriesInput = z.strictObject({
  ...pageInput,
  endpointId: idSchema.optional(),
  eventId: idSchema.optional(),
  status: oneOf(DELIVERY_STATUSES).optional(),
});

export async function listDeliveries(
  { workspaceId }: Tenant,
  input: z.input<typeof listDeliveriesInput> = {},
): Promise<Page<Delivery>> {
  const { endpointId, eventId, status, cursor, limit } = parseInput(listDeliveriesInput, input);
  const last = cursor && deliveryKey(cursor);
  const conditions = allOf(
    eventId && Prisma.sql`event_id = ${eventId}`,
    last &&
      Prisma.sql`event_id <= ${last.eventId} AND (event_id < ${last.eventId} OR endpoint_id < ${last.endpointId})`,
  );
  // The newest few of each endpoint and status, merged: one index then serves every filter.
  const page = Prisma.sql`
    SELECT newest.* FROM endpoints endpoint, unnest(${status ? [status] : DELIVERY_STATUSES}::text[]) wanted, LATERAL (
      SELECT * FROM deliveries WHERE endpoint_id = endpoint.id AND status = wanted AND ${conditions}
      ORDER BY event_id DESC LIMIT ${limit + 1}) newest
    WHERE endpoint.workspace_id = ${workspaceId} AND ${allOf(endpointId && Prisma.sql`endpoint.id = ${endpointId}`)}
    ORDER BY event_id DESC, endpoint_id DESC LIMIT ${limit + 1}`;
  const rows = await db().$queryRaw<Delivery[]>(selectDeliveries(page));
  return toPage(rows.map(withId), limit);
}

/** How many deliveries are in any of these states, by endpoint id. */
export async function countDeliveries(
  { workspaceId }: Tenant,
  status: Delivery['status'][],
): Promise<Record<string, number>> {
  const rows = await db().$queryRaw<{ id: string; count: number }[]>`
    SELECT endpoint.id, count FROM endpoints endpoint,
      LATERAL (SELECT count(*)::int FROM deliveries WHERE endpoint_id = endpoint.id AND status = ANY(${status})) counted
    WHERE endpoint.workspace_id = ${workspaceId}`;
  return Object.fromEntries(rows.map(({ id, count }) => [id, count]));
}
