import type { z } from 'zod';
import { db } from '../platform/database';
import { parseInput } from '../platform/input';
import { pageInput, toPage, type Page } from '../platform/paging';
import type { Tenant } from '../tenancy/tenant';
import { EVENT_COLUMNS, type Event } from './event';
import { eventFilterSchema, matchingEvents } from './event-filter';

export const listEventsInput = eventFilterSchema.extend(pageInput);

export async function listEvents(tenant: Tenant, input: z.input<typeof listEventsInput> = {}): Promise<Page<Event>> {
  const { cursor, limit, ...filter } = parseInput(listEventsInput, input);
  const rows = await db().$queryRaw<Event[]>`
    SELECT ${EVENT_COLUMNS} FROM events event JOIN (${matchingEvents(tenant, filter, { cursor, limit: limit + 1 })}) page USING (id)
    ORDER BY event.id DESC`;
  return toPage(rows, limit);
}
