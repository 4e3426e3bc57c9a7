import { z } from 'zod';
import { Prisma } from '../platform/db/database';
import { idSchema, lineOfText, oneOf, selectionSchema } from '../platform/input';
import { allOf, receivedWithin, timeRangeFields } from '../platform/db/sql';
import type { Tenant } from '../tenancy/tenant';
import { EVENT_STATUS, EVENT_STATUSES, ROUTINGS, type EventStatus, type Routing } from '../events/event';
import { eventHasResult, fromReplayRows, isInReplay, replayFields } from './in-replay';
import type { Scan } from './scan';
import type { Runs } from './scan-sql';
import { eventIdIn, eventMentions, SEARCH_COST, searchField } from './search';

export const eventFilterSchema = z.strictObject({
  sourceId: idSchema.optional(),
  endpointId: idSchema.optional().describe('Events that have a delivery to it.'),
  type: lineOfText(200).optional(),
  status: oneOf(EVENT_STATUSES).optional(),
  statusCode: z.coerce
    .number<number | string>()
    .int()
    .min(200)
    .max(999)
    .optional()
    .describe("Of a delivery's last attempt."),
  isFilteredOut: z.union([z.boolean(), z.stringbool()]).optional().describe('Whether every endpoint passed it over.'),
  q: searchField,
  ...timeRangeFields,
  ids: selectionSchema.optional().describe('Only these. In a query, with commas between them.'),
  ...replayFields,
});

/** What the code adds to a filter: one of our ids that was searched for, or the events to keep to. */
export type Narrowing = { ownId?: string; eventIds?: string[] };
export type EventFilter = z.output<typeof eventFilterSchema> & Narrowing;

/** Narrows a filter further. `where` may refer to the table as `event`. */
export type EventScope = { routings?: readonly Routing[]; where?: Prisma.Sql };

// Where each status is found. The rare ones are found from their deliveries.
const FOUND_IN: Record<EventStatus, { routings: Routing[]; deliveries: string[] }> = {
  held: { routings: ['held'], deliveries: [] },
  unrouted: { routings: ['unrouted'], deliveries: [] },
  skipped: { routings: ['skipped'], deliveries: [] },
  delivered: { routings: ['routed'], deliveries: [] },
  pending: { routings: [], deliveries: ['pending', 'retrying'] },
  failed: { routings: [], deliveries: ['failed'] },
  cancelled: { routings: ['discarded'], deliveries: ['cancelled'] },
};

/** A value of a delivery's event. Unlike EXISTS, it is never turned into a join, which could read the whole table. */
export function ofItsEvent(value: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(SELECT ${value} FROM events event WHERE event.id = delivery.event_id)`;
}

/** The conditions that both logs have. Expects the table as `event`. */
export function eventIs({ sourceId, type }: Pick<EventFilter, 'sourceId' | 'type'>): Prisma.Sql {
  return allOf(
    sourceId && Prisma.sql`event.source_id = ${sourceId}`,
    type && Prisma.sql`lower(event.type) = lower(${type})`,
  );
}

export function eventIdFits(id: Prisma.Sql, { from, to, ownId, eventIds }: Omit<EventFilter, 'status'>): Prisma.Sql {
  return allOf(
    receivedWithin(id, { from, to }),
    ownId && Prisma.sql`${id} = ${eventIdIn(ownId)}`,
    eventIds && Prisma.sql`${id} = ANY(${eventIds})`,
  );
}

/** `hasMore` stands for the row-by-row conditions that only one of the logs has. */
export function isDirect(filter: Omit<EventFilter, 'status'> & { eventId?: string }, hasMore: unknown): boolean {
  const { ids, ownId, eventId, eventIds, type, statusCode, q } = filter;
  return !q && Boolean(ids || ownId || eventId || eventIds || !(type || statusCode || hasMore));
}

export function matchingEvents({ workspaceId }: Tenant, filter: EventFilter, scope: EventScope = {}): Scan {
  const { ids, sourceId, endpointId, statusCode, isFilteredOut, q } = filter;
  // This pair names the skipped events too.
  const status = filter.status === 'unrouted' && isFilteredOut ? 'skipped' : filter.status;
  const { routings: allowed = ROUTINGS } = scope;
  const { routings, deliveries } = status ? FOUND_IN[status] : { routings: ROUTINGS, deliveries: [] };
  const within = (id: Prisma.Sql): Prisma.Sql => allOf(eventIdFits(id, filter), ids && Prisma.sql`${id} = ANY(${ids})`);
  const deliveryIs = allOf(
    endpointId && Prisma.sql`endpoint_id = ${endpointId}`,
    statusCode && Prisma.sql`last_status_code = ${statusCode}`,
  );
  const where = allOf(
    status && Prisma.sql`${EVENT_STATUS} = ${status}`,
    (endpointId || statusCode) && Prisma.sql`(SELECT bool_or(${deliveryIs}) FROM deliveries WHERE event_id = event.id)`,
    scope.where,
    eventIs(filter),
  );
  const [search, cost] = q ? [eventMentions(q), SEARCH_COST] : [];
  const states = routings.filter((routing) => allowed.includes(routing) && isFilteredOut !== (routing !== 'skipped'));
  const byEvent = (where: Prisma.Sql): Omit<Runs, 'states'> => ({
    table: 'events',
    ownerId: sourceId,
    within,
    where: allOf(where, search),
    cost,
  });
  const byDelivery = (where: Prisma.Sql): Omit<Runs, 'states'> => ({
    table: 'deliveries',
    within,
    where: ofItsEvent(where),
    search,
    cost: cost && ofItsEvent(cost),
  });
  const hasRouted = deliveries.length > 0 && allowed.includes('routed') && !isFilteredOut;
  if (isInReplay(filter)) {
    const isWanted = Prisma.sql`event.routing = ANY(${hasRouted ? [...states, 'routed'] : states}::text[])`;
    const all = allOf(isWanted, eventHasResult(filter), where);
    const runs = [byEvent(all), byDelivery(all)].map((runs) => fromReplayRows(runs, filter));
    return { of: 'events', workspaceId, runs, isDirect: false };
  }
  const runs: Runs[] = [{ ...byEvent(where), states }];
  if (hasRouted) runs.push({ ...byDelivery(where), states: deliveries });
  const isMixed = status === 'delivered' || status === 'pending' || status === 'cancelled';
  // Deliveries are indexed by endpoint, so their source is checked row by row.
  const hasMore = isMixed || endpointId || scope.where || (sourceId && deliveries.length > 0);
  return { of: 'events', workspaceId, runs, isDirect: isDirect(filter, hasMore) };
}
