import { z } from 'zod';
import { FAILURE_CAUSES } from '../egress/failure-causes';
import { Prisma } from '../platform/database';
import { idSchema, lineOfText, oneOf } from '../platform/input';
import { allOf, receivedWithin, timeRangeFields, type Stretch } from '../platform/sql';
import type { Tenant } from '../tenancy/tenant';
import { DELIVERY_STATUSES, deliveryKey, type DeliveryKey, type DeliveryStatus } from './delivery';

export const deliveryFilterSchema = z.strictObject({
  endpointId: idSchema.optional(),
  eventId: idSchema.optional(),
  sourceId: idSchema.optional(),
  type: lineOfText(200).optional(),
  status: oneOf(DELIVERY_STATUSES).optional(),
  statusCode: z.coerce.number<number | string>().int().min(200).max(999).optional().describe('Of the last attempt.'),
  error: oneOf(FAILURE_CAUSES).optional().describe('Of the last attempt.'),
  ...timeRangeFields,
});
export type DeliveryFilter = z.output<typeof deliveryFilterSchema> & { ids?: string[] };

/** Narrows a filter further. `where` may refer to the columns of the table, and to `endpoint`. */
export type DeliveryScope = { statuses?: readonly DeliveryStatus[]; where?: Prisma.Sql };

export function keyRows(keys: DeliveryKey[]): Prisma.Sql {
  return Prisma.sql`SELECT * FROM unnest(${keys.map((key) => key.eventId)}::text[], ${keys.map((key) => key.endpointId)}::text[])`;
}

/** The matching rows of the table. It merges the first few of each endpoint and status, so one index serves every filter. */
export function matchingDeliveries(
  { workspaceId }: Tenant,
  filter: DeliveryFilter,
  { order = 'DESC', cursor, limit }: Stretch,
  scope: DeliveryScope = {},
): Prisma.Sql {
  const { ids, endpointId, eventId, sourceId, type, status, statusCode, error } = filter;
  const statuses = (scope.statuses ?? DELIVERY_STATUSES).filter((other) => !status || other === status);
  const [direction, past] = [Prisma.raw(order), Prisma.raw(order === 'ASC' ? '>' : '<')];
  const last = cursor && deliveryKey(cursor);
  const keys = ids?.map(deliveryKey);
  const ofEvent = allOf(
    sourceId && Prisma.sql`source_id = ${sourceId}`,
    type && Prisma.sql`lower(type) = lower(${type})`,
  );
  const conditions = allOf(
    last &&
      Prisma.sql`event_id ${past}= ${last.eventId} AND (event_id <> ${last.eventId} OR endpoint_id ${past} ${last.endpointId})`,
    receivedWithin(Prisma.sql`event_id`, filter),
    keys &&
      Prisma.sql`event_id = ANY(${keys.map((key) => key.eventId)}) AND (event_id, endpoint_id) IN (${keyRows(keys)})`,
    eventId && Prisma.sql`event_id = ${eventId}`,
    statusCode && Prisma.sql`last_status_code = ${statusCode}`,
    error && Prisma.sql`last_error = ${error}`,
    (sourceId || type) && Prisma.sql`EXISTS (SELECT FROM events WHERE id = event_id AND ${ofEvent})`,
    scope.where,
  );
  return Prisma.sql`
    SELECT matching.* FROM endpoints endpoint, unnest(${statuses}::text[]) wanted, LATERAL (
      SELECT * FROM deliveries WHERE endpoint_id = endpoint.id AND status = wanted AND ${conditions}
      ORDER BY event_id ${direction} LIMIT ${limit ?? null}) matching
    WHERE endpoint.workspace_id = ${workspaceId} AND ${allOf(endpointId && Prisma.sql`endpoint.id = ${endpointId}`)}
    ORDER BY event_id ${direction}, endpoint_id ${direction} LIMIT ${limit ?? null}`;
}
