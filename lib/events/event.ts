import { z } from 'zod';
import { skipSchema } from '../endpoints/filter';
import { Prisma } from '../platform/db/database';
import { shownHeadFields } from './shown-head';

export const EVENT_STATUSES = ['held', 'unrouted', 'skipped', 'pending', 'delivered', 'failed', 'cancelled'] as const;
export const HOLD_REASONS = ['stale_event', 'unreadable_timestamp', 'future_timestamp'] as const;
export const ROUTINGS = ['held', 'unrouted', 'skipped', 'discarded', 'routed'] as const;

export type EventStatus = (typeof EVENT_STATUSES)[number];
export type HoldReason = (typeof HOLD_REASONS)[number];
export type Routing = (typeof ROUTINGS)[number];

export const eventSchema = z.object({
  id: z.string(),
  sourceId: z.string(),
  externalId: z.string().describe("The provider's id, or the body's SHA-256 where there is none."),
  type: z.string().nullable(),
  status: z.enum(EVENT_STATUSES),
  holdReason: z.enum(HOLD_REASONS).nullable(),
  isFilteredOut: z.boolean().describe('Whether the status is `skipped`: every endpoint passed it over.'),
  isTest: z.boolean(),
  size: z.int().describe('Of the body, in bytes.'),
  duplicateCount: z.int().describe('How often its id came again, also as a `duplicate_differs` rejection.'),
  receivedAt: z.date(),
});
export const eventDetailSchema = eventSchema.extend({
  ...shownHeadFields,
  skips: z.record(z.string(), skipSchema).describe('By endpoint id: why its filter passed the event over.'),
});

export type Event = z.output<typeof eventSchema>;
export type EventDetail = z.output<typeof eventDetailSchema>;

/** Derived on reading, so that it can never disagree with the deliveries. Expects the table as `event`. */
export const EVENT_STATUS = Prisma.sql`
  CASE event.routing WHEN 'discarded' THEN 'cancelled' WHEN 'routed' THEN (
    SELECT CASE
      WHEN bool_or(status = 'failed') THEN 'failed'
      WHEN bool_or(status IN ('pending', 'retrying')) THEN 'pending'
      WHEN bool_or(status = 'succeeded') THEN 'delivered'
      ELSE 'cancelled' END
    FROM deliveries WHERE event_id = event.id) ELSE event.routing END`;

export const EVENT_COLUMNS = Prisma.sql`
  event.id, event.source_id AS "sourceId", event.external_id AS "externalId", event.type, ${EVENT_STATUS} AS status,
  CASE event.routing WHEN 'held' THEN event.hold_reason END AS "holdReason", event.routing = 'skipped' AS "isFilteredOut",
  event.is_test AS "isTest", event.size, event.duplicate_count AS "duplicateCount",
  event.received_at AS "receivedAt"`;
