import { z } from 'zod';
import { shownUrl } from '../endpoints/sealed-url';
import { FAILURE_CAUSES } from '../destinations/failure-causes';
import { deliveryId } from '../queue/delivery-id';
import { Prisma } from '../platform/db/database';
import { ATTEMPT_KINDS, DELIVERY_STATUSES } from '../queue/delivery-state';
import type { Tenant } from '../tenancy/tenant';

export const attemptSchema = z.object({
  number: z.int(),
  kind: z.enum(ATTEMPT_KINDS),
  retry: z
    .int()
    .nullable()
    .describe('0 for the first delivery, then the number of the retry. Null outside the schedule.'),
  startedAt: z.date(),
  durationMs: z.int(),
  statusCode: z.int().nullable(),
  error: z.enum(FAILURE_CAUSES).nullable().describe("Null for a 2xx, or one of the endpoint's `successStatuses`."),
  errorDetail: z.string().nullable().describe("The raw error, or a redirect's Location."),
  response: z
    .string()
    .nullable()
    .describe("The first 4 KiB of the answer's body, decoded, and without the endpoint's secrets."),
});

export const deliverySchema = z.object({
  id: z.string(),
  eventId: z.string(),
  endpointId: z.string(),
  endpointUrl: z.string(),
  endpointName: z.string().nullable(),
  sourceId: z.string(),
  externalId: z.string(),
  eventType: z.string().nullable(),
  status: z.enum(DELIVERY_STATUSES),
  attemptCount: z.int(),
  scheduledCount: z.int().describe('Attempts made on the schedule, which is also the number of the next retry.'),
  nextAttemptAt: z.date().nullable(),
  extraAttemptQueued: z.boolean().describe('An attempt outside the schedule is waiting or under way.'),
  orderKey: z.string().nullable(),
  waitsForEventId: z
    .string()
    .nullable()
    .describe('The earlier event with the same ordering key that holds this one back.'),
  lastAttemptAt: z.date().nullable(),
  lastStatusCode: z.int().nullable(),
  lastError: z.enum(FAILURE_CAUSES).nullable(),
  receivedAt: z.date(),
});
export const deliveryDetailSchema = deliverySchema.extend({
  attempts: z.array(attemptSchema).describe('The latest 1,000, oldest first.'),
  expectedAttempts: z
    .array(z.object({ retry: z.int(), at: z.date() }))
    .describe('What is left of the schedule, should each attempt fail at once.'),
});

export type Attempt = z.output<typeof attemptSchema>;
export type Delivery = z.output<typeof deliverySchema>;
export type DeliveryDetail = z.output<typeof deliveryDetailSchema>;
export type DeliveryRow = Omit<Delivery, 'id'> & { sealedUrl?: string | null };

/** Reads whole deliveries from `rows`, a query with the columns of the table. */
export function selectDeliveries(rows: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    SELECT event_id AS "eventId", endpoint_id AS "endpointId", endpoint.url AS "endpointUrl", endpoint.sealed_url AS "sealedUrl",
      endpoint.name AS "endpointName", event.source_id AS "sourceId", event.external_id AS "externalId",
      event.type AS "eventType", status, attempt_count AS "attemptCount", scheduled_count AS "scheduledCount",
      CASE WHEN NOT is_blocked THEN next_attempt_at END AS "nextAttemptAt",
      extra_attempt IS NOT NULL OR (replay_id IS NOT NULL AND status <> 'pending') AS "extraAttemptQueued",
      order_key AS "orderKey", CASE WHEN is_blocked THEN (
        SELECT event_id FROM deliveries WHERE endpoint_id = delivery.endpoint_id AND order_key = delivery.order_key
          AND status IN ('pending', 'retrying') ORDER BY order_place LIMIT 1) END AS "waitsForEventId",
      last_attempt_at AS "lastAttemptAt", last_status_code AS "lastStatusCode", last_error AS "lastError",
      event.received_at AS "receivedAt"
    FROM (${rows}) delivery
    JOIN events event ON event.id = event_id JOIN endpoints endpoint ON endpoint.id = endpoint_id
    ORDER BY event_id DESC, endpoint_id DESC`;
}

export function toDelivery(tenant: Tenant, { sealedUrl = null, ...row }: DeliveryRow): Delivery {
  const endpointUrl = shownUrl(tenant, { id: row.endpointId, url: row.endpointUrl, sealedUrl });
  return { id: deliveryId(row), ...row, endpointUrl };
}
