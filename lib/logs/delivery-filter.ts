import { z } from 'zod';
import { FAILURE_CAUSES } from '../destinations/failure-causes';
import { eventFilterSchema, eventIdFits, eventIs, isDirect, ofItsEvent, type Narrowing } from './event-filter';
import { fromReplayRows, isInReplay } from './in-replay';
import type { Scan } from './scan';
import type { Runs } from './scan-sql';
import { eventMentions, SEARCH_COST } from './search';
import { Prisma } from '../platform/db/database';
import { idSchema, oneOf } from '../platform/input';
import { allOf } from '../platform/db/sql';
import type { Tenant } from '../tenancy/tenant';
import { deliveryKey } from '../queue/delivery-id';
import { DELIVERY_STATUSES, type DeliveryStatus } from '../queue/delivery-state';

export const ATTEMPT_RESULTS = ['succeeded', 'failed'] as const;

export const deliveryFilterSchema = eventFilterSchema.omit({ isFilteredOut: true }).extend({
  endpointId: idSchema.optional(),
  eventId: idSchema.optional(),
  status: oneOf(DELIVERY_STATUSES).optional(),
  error: oneOf(FAILURE_CAUSES).optional().describe('Of the last attempt.'),
  attempt: oneOf(ATTEMPT_RESULTS)
    .optional()
    .describe('Deliveries that had an attempt with this result. `from` and `to` then apply to that attempt.'),
});
export type DeliveryFilter = z.output<typeof deliveryFilterSchema> & Narrowing;

/** Narrows a filter further. `where` may refer to the columns of the table, and to the endpoint as `owner`. */
export type DeliveryScope = { statuses?: readonly DeliveryStatus[]; where?: Prisma.Sql };

function hadAttempt({ attempt, from, to }: DeliveryFilter): Prisma.Sql {
  const fits = allOf(
    Prisma.sql`(error IS NULL) = ${attempt === 'succeeded'}`,
    from && Prisma.sql`started_at >= ${new Date(from)}::timestamp`,
    to && Prisma.sql`started_at < ${new Date(to)}::timestamp`,
  );
  return allOf(
    from && Prisma.sql`last_attempt_at >= ${new Date(from)}::timestamp`,
    Prisma.sql`(SELECT bool_or(${fits}) FROM attempts WHERE event_id = delivery.event_id AND endpoint_id = delivery.endpoint_id)`,
  );
}

export function matchingDeliveries({ workspaceId }: Tenant, filter: DeliveryFilter, scope: DeliveryScope = {}): Scan {
  const { ids, ownId, endpointId, eventId, sourceId, type, q, status, statusCode, error, attempt } = filter;
  const keys = ids?.map(deliveryKey);
  const within = (id: Prisma.Sql): Prisma.Sql =>
    allOf(
      // An attempt in the range may be for an event from any time before it.
      eventIdFits(id, attempt ? { ...filter, from: undefined } : filter),
      keys && Prisma.sql`${id} = ANY(${keys.map((key) => key.eventId)})`,
      eventId && Prisma.sql`${id} = ${eventId}`,
    );
  const where = allOf(
    keys && Prisma.sql`event_id || endpoint_id = ANY(${keys.map((key) => key.eventId + key.endpointId)})`,
    ownId?.startsWith('dlv_') && Prisma.sql`owner.id = ${deliveryKey(ownId).endpointId}`,
    statusCode && Prisma.sql`last_status_code = ${statusCode}`,
    error && Prisma.sql`last_error = ${error}`,
    scope.where,
    attempt && hadAttempt(filter),
    (sourceId || type) && ofItsEvent(eventIs(filter)),
  );
  const states = (scope.statuses ?? DELIVERY_STATUSES).filter((other) => !status || other === status);
  const cost = q ? ofItsEvent(SEARCH_COST) : undefined;
  const search = q ? eventMentions(q) : undefined;
  const runs: Runs = { table: 'deliveries', states, ownerId: endpointId, within, where, search, cost };
  if (isInReplay(filter)) {
    const listed = fromReplayRows(
      { ...runs, where: allOf(Prisma.sql`status = ANY(${states}::text[])`, where) },
      filter,
    );
    return { of: 'deliveries', workspaceId, isDirect: false, runs: [listed] };
  }
  return {
    of: 'deliveries',
    workspaceId,
    isDirect: isDirect(filter, sourceId || error || attempt || scope.where),
    runs: [runs],
  };
}
