import { z } from 'zod';
import { FAILURE_CAUSES } from '../destinations/failure-causes';
import { becameFailed, hadAttempt, wasFailed, wasUndelivered } from './delivery-history';
import { eventFilterSchema, eventIdFits, eventIs, isDirect, ofItsEvent, type Narrowing } from './event-filter';
import { fromReplayRows, isInReplay } from './in-replay';
import type { Scan } from './scan';
import type { Runs } from './scan-sql';
import { eventMentions, SEARCH_COST } from './search';
import { Prisma } from '../platform/db/database';
import { idSchema, oneOf } from '../platform/input';
import { allOf, timeRangeFields } from '../platform/db/sql';
import type { Tenant } from '../tenancy/tenant';
import { deliveryKey } from '../queue/delivery-id';
import { DELIVERY_STATUSES, type DeliveryStatus } from '../queue/delivery-state';

export const ATTEMPT_RESULTS = ['succeeded', 'failed', 'last'] as const;
export const UNDELIVERED = ['pending', 'retrying', 'failed'] as const;
export const STATUS_FILTERS = [...DELIVERY_STATUSES, 'undelivered'] as const;
export type StatusFilter = (typeof STATUS_FILTERS)[number];

export function statusesIn<Status extends DeliveryStatus>(
  status: Status | 'undelivered',
): readonly (Status | (typeof UNDELIVERED)[number])[] {
  return status === 'undelivered' ? UNDELIVERED : [status];
}

export const deliveryFilterSchema = eventFilterSchema.omit({ isFilteredOut: true }).extend({
  endpointId: idSchema.optional(),
  eventId: idSchema.optional(),
  status: oneOf(STATUS_FILTERS).optional().describe('`undelivered` is pending, retrying or failed.'),
  error: oneOf(FAILURE_CAUSES).optional().describe('Of the last attempt.'),
  attempt: oneOf(ATTEMPT_RESULTS)
    .optional()
    .describe(
      'Deliveries that had an attempt with this result. `last` is the one that left no retry. `from` and `to` then apply to that attempt.',
    ),
  undeliveredAt: timeRangeFields.to.describe('Deliveries that had not succeeded by this time, whatever they are now.'),
  failedAt: timeRangeFields.to.describe('Those of them that had no retry left by then.'),
});
export type DeliveryFilter = z.output<typeof deliveryFilterSchema> & Narrowing;

/** Narrows a filter further. `where` may refer to the columns of the table, and to the endpoint as `owner`. */
export type DeliveryScope = { statuses?: readonly StatusFilter[]; where?: Prisma.Sql };

export function matchingDeliveries({ workspaceId }: Tenant, filter: DeliveryFilter, scope: DeliveryScope = {}): Scan {
  const { ids, ownId, endpointId, eventId, sourceId, type, q, status, statusCode, error, attempt } = filter;
  const { undeliveredAt, failedAt } = filter;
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
    attempt && (attempt === 'last' ? becameFailed(filter) : hadAttempt(attempt, filter)),
    undeliveredAt && wasUndelivered(undeliveredAt),
    failedAt && wasFailed(failedAt),
    (sourceId || type) && ofItsEvent(eventIs(filter)),
  );
  const states = (scope.statuses ?? DELIVERY_STATUSES)
    .flatMap(statusesIn)
    .filter((other) => !status || statusesIn(status).includes(other));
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
    isDirect: isDirect(filter, sourceId || error || attempt || undeliveredAt || failedAt || scope.where),
    runs: [runs],
  };
}
