import { z } from 'zod';
import { Prisma } from '../platform/database';
import { idSchema, lineOfText, oneOf } from '../platform/input';
import { allOf, receivedWithin, timeRangeFields, type Stretch } from '../platform/sql';
import type { Tenant } from '../tenancy/tenant';
import { bodyContains } from './body-contains';
import { EVENT_STATUS, EVENT_STATUSES, ROUTINGS, type EventStatus, type Routing } from './event';

export const eventFilterSchema = z.strictObject({
  sourceId: idSchema.optional(),
  type: lineOfText(200).optional(),
  status: oneOf(EVENT_STATUSES).optional(),
  q: lineOfText(200).optional().describe("Our id, the provider's id, or text in the body."),
  ...timeRangeFields,
});
export type EventFilter = z.output<typeof eventFilterSchema> & { ids?: string[] };

/** Narrows a filter further. `where` may refer to the table as `event`. */
export type EventScope = { routings?: readonly Routing[]; where?: Prisma.Sql };

// Where each status is found. The rare ones are found from their deliveries.
const FOUND_IN: Record<EventStatus, { routings: Routing[]; deliveries: string[] }> = {
  held: { routings: ['held'], deliveries: [] },
  unrouted: { routings: ['unrouted', 'skipped'], deliveries: [] },
  delivered: { routings: ['routed'], deliveries: [] },
  pending: { routings: [], deliveries: ['pending', 'retrying'] },
  failed: { routings: [], deliveries: ['failed'] },
  cancelled: { routings: ['dismissed'], deliveries: ['cancelled'] },
};

/** The ids of the matching events. It merges the first few of each stretch of an index, which spares an index for each filter. */
export function matchingEvents(
  { workspaceId }: Tenant,
  filter: EventFilter,
  { order = 'DESC', cursor, limit }: Stretch,
  scope: EventScope = {},
): Prisma.Sql {
  const { ids, sourceId, type, status, q } = filter;
  const { routings: allowed = ROUTINGS } = scope;
  const { routings, deliveries } = status ? FOUND_IN[status] : { routings: ROUTINGS, deliveries: [] };
  const first = (id: Prisma.Sql): Prisma.Sql => Prisma.sql`ORDER BY ${id} ${Prisma.raw(order)} LIMIT ${limit ?? null}`;
  const matches = (id: Prisma.Sql): Prisma.Sql =>
    Prisma.sql`${allOf(
      cursor && Prisma.sql`${id} ${Prisma.raw(order === 'ASC' ? '>' : '<')} ${cursor}`,
      receivedWithin(id, filter),
      ids && Prisma.sql`${id} = ANY(${ids})`,
      sourceId && Prisma.sql`event.source_id = ${sourceId}`,
      type && Prisma.sql`lower(event.type) = lower(${type})`,
      status && Prisma.sql`${EVENT_STATUS} = ${status}`,
      q &&
        Prisma.sql`(event.id = ${q} OR event.external_id = ${q} OR EXISTS (SELECT FROM payloads WHERE event_id = event.id AND ${bodyContains(q)}))`,
      scope.where,
    )} ${first(id)}`;

  return Prisma.sql`
    SELECT matching.id FROM sources source, unnest(${routings.filter((routing) => allowed.includes(routing))}::text[]) wanted, LATERAL (
      SELECT event.id FROM events event
      WHERE event.source_id = source.id AND event.routing = wanted AND ${matches(Prisma.sql`event.id`)}) matching
    WHERE source.workspace_id = ${workspaceId}
    UNION
    SELECT matching.id FROM endpoints endpoint, unnest(${allowed.includes('routed') ? deliveries : []}::text[]) wanted, LATERAL (
      SELECT event.id FROM deliveries delivery JOIN events event ON event.id = delivery.event_id
      WHERE delivery.endpoint_id = endpoint.id AND delivery.status = wanted AND ${matches(Prisma.sql`delivery.event_id`)}) matching
    WHERE endpoint.workspace_id = ${workspaceId}
    ${first(Prisma.sql`id`)}`;
}
