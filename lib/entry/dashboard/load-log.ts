import { getTranslations } from 'next-intl/server';
import { z } from 'zod';
import { countNewer, readLog, type Log } from '../../logs/read-log';
import type { Count } from '../../logs/scan';
import { parseInput } from '../../platform/input';
import { pageInput } from '../../platform/paging';
import { loadList, type List } from './load-list';
import type { Query } from './query';

const position = z.object({ ...pageInput, top: pageInput.cursor });

export type LoadedLog<Item> = List<Item> & { newer?: Count };

/** One page of a log. It begins with the row `top`, if that is given, and counts what has arrived since. */
export async function loadLog<Filter extends { q?: string }, Item extends { id: string }>(
  log: Log<Filter, Item>,
  given: Query,
  at: Query,
): Promise<LoadedLog<Item>> {
  if (Date.parse(given.from ?? '') >= Date.parse(given.to ?? '')) {
    return { data: [], nextCursor: null, problem: (await getTranslations('logs'))('backwardRange') };
  }
  return loadList(async (tenant) => {
    const filter = parseInput(log.filterSchema, given);
    const { top, cursor, limit } = parseInput(position, at);
    // A row that the first page showed ahead of the search is shown again in its place, or it would seem to be missing there.
    if (!top || cursor) return readLog(tenant, log, filter, { cursor, limit, isInOrder: Boolean(cursor) });
    // The longer id sorts just after it.
    const page = await readLog(tenant, log, filter, { cursor: `${top}z`, limit });
    if (page.data.length === 0) return readLog(tenant, log, filter, { limit });
    return { ...page, newer: await countNewer(log.matching(tenant, filter), top) };
  }, given);
}
