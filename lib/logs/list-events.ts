import { z } from 'zod';
import { Prisma } from '../platform/db/database';
import { parseInput } from '../platform/input';
import { pageInput } from '../platform/paging';
import type { Tenant } from '../tenancy/tenant';
import { EVENT_COLUMNS, eventSchema } from '../events/event';
import { DELIVERY_STATUSES } from '../queue/delivery-state';
import { eventFilterSchema, matchingEvents } from './event-filter';
import { readLog, type Log, type LogPage } from './read-log';

export const listEventsInput = eventFilterSchema.extend(pageInput);

export const loggedEventSchema = eventSchema.extend({
  deliveries: z.array(z.object({ endpointId: z.string(), status: z.enum(DELIVERY_STATUSES) })),
});
export type LoggedEvent = z.output<typeof loggedEventSchema>;

export const EVENT_LOG: Log<z.output<typeof eventFilterSchema>, LoggedEvent> = {
  filterSchema: eventFilterSchema,
  matching: matchingEvents,
  select: (matches) => Prisma.sql`
    SELECT ${EVENT_COLUMNS}, (
      SELECT coalesce(json_agg(json_build_object('endpointId', endpoint_id, 'status', status) ORDER BY endpoint_id), '[]')
      FROM deliveries WHERE event_id = event.id) AS deliveries
    FROM (${matches}) page, LATERAL (SELECT * FROM events WHERE id = page.event_id LIMIT 1) event
    ORDER BY event.id DESC`,
  toItem: (_, row) => row,
};

export async function listEvents(
  tenant: Tenant,
  input: z.input<typeof listEventsInput> = {},
): Promise<LogPage<LoggedEvent>> {
  const { cursor, limit, ...filter } = parseInput(listEventsInput, input);
  return readLog(tenant, EVENT_LOG, filter, { cursor, limit });
}
