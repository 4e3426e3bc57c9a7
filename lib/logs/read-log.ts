import { z } from 'zod';
import type { Prisma } from '../platform/db/database';
import { timeOfId } from '../platform/ids';
import { toPage, type Page } from '../platform/paging';
import type { Tenant } from '../tenancy/tenant';
import type { Narrowing } from './event-filter';
import { countMatches, findMatches, ONE_STEP, type Count, type Scan } from './scan';
import { eventsCalled, resolveOwnId } from './search';

const FILTER_BUDGET = 2 * ONE_STEP;
/** About 35,000 bodies of 1 KB. */
const SEARCH_BUDGET = 30 * ONE_STEP;
/** The provider's id has been found, so the answer waits less long for other mentions of it. */
const MENTIONS_BUDGET = SEARCH_BUDGET / 10;
/** A cursor before every event. */
const TOP = `evt_${'z'.repeat(21)}`;

export type LogPage<Item> = Page<Item> & { searchedBackTo: Date | null; foundAhead: number };

export function logPageSchema<Item extends z.ZodType>(item: Item): z.ZodType<LogPage<z.output<Item>>> {
  return z.object({
    data: z.array(item),
    nextCursor: z.string().nullable(),
    searchedBackTo: z
      .date()
      .nullable()
      .describe('Set if the page is short because the search stopped at this time. nextCursor goes on from there.'),
    foundAhead: z
      .int()
      .describe(
        'This many rows at the end were found by their id, ahead of the search. Further pages may hold newer matches than these.',
      ),
  });
}

/** What tells the log of events from that of deliveries. */
export type Log<Filter, Item> = {
  filterSchema: z.ZodType<Filter>;
  matching: (tenant: Tenant, filter: Filter & Narrowing) => Scan;
  select: (matches: Prisma.Sql) => Prisma.Sql;
  toItem: (tenant: Tenant, row: Item) => Item;
};

/** Whether a row comes after the cursor. A delivery's id begins like its event's, but for the prefix. */
const liesBeyond = (id: string, cursor: string): boolean =>
  id.slice(id.indexOf('_')) < cursor.slice(cursor.indexOf('_'));

/** `isInOrder` leaves the rows that have `q` as their id in their place, rather than bringing them to the first page. */
export async function readLog<Filter extends { q?: string }, Item extends { id: string }>(
  tenant: Tenant,
  { matching, select, toItem }: Log<Filter, Item>,
  given: Filter,
  { cursor, limit, isInOrder }: { cursor?: string; limit: number; isInOrder?: boolean },
): Promise<LogPage<Item>> {
  const find = async (
    filter: Filter & Narrowing,
    course: { cursor?: string; limit: number; budget: number },
  ): Promise<{ items: Item[]; stoppedAt?: string }> => {
    const { rows, stoppedAt } = await findMatches<Item>(matching(tenant, filter), { order: 'DESC', ...course }, select);
    return { items: rows.map((row) => toItem(tenant, row)), stoppedAt };
  };
  const filter = await resolveOwnId(tenant, given);

  // What the provider calls `q` is on the first page however old it is, and so is left out when the scan gets there.
  const eventIds = filter.q && !isInOrder ? await eventsCalled(tenant, filter.q) : [];
  const named =
    eventIds.length > 0 ? (await find({ ...filter, q: undefined, eventIds }, { limit, budget: Infinity })).items : [];
  const lead = cursor ? [] : named;
  const budget = lead.length > 0 ? MENTIONS_BUDGET : filter.q ? SEARCH_BUDGET : FILTER_BUDGET;
  const room = limit - lead.length;
  if (room === 0) return { data: lead, nextCursor: TOP, searchedBackTo: null, foundAhead: lead.length };
  const { items, stoppedAt } = await find(filter, { cursor, limit: room + named.length + 1, budget });

  const others = items.filter((item) => !named.some(({ id }) => id === item.id));
  const isFull = others.length > room;
  const page = toPage(others, room);
  const nextCursor = isFull ? page.nextCursor : (stoppedAt ?? null);
  return {
    data: [...lead, ...page.data].sort((one, other) => (one.id < other.id ? 1 : -1)),
    nextCursor,
    searchedBackTo: !isFull && stoppedAt ? timeOfId(stoppedAt) : null,
    foundAhead: nextCursor ? lead.filter(({ id }) => liesBeyond(id, nextCursor)).length : 0,
  };
}

/** How many matches are newer than the row `top`. */
export function countNewer(scan: Scan, top: string): Promise<Count> {
  return countMatches(scan, { order: 'ASC', cursor: top, budget: ONE_STEP });
}
