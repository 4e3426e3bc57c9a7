import { getTranslations } from 'next-intl/server';
import { z } from 'zod';
import { downloadFile } from '../api/download';
import { currentTenant } from '../auth/current-viewer';
import { countNewer, readLog, type Log } from '../events/read-log';
import type { Count } from '../events/scan';
import type { ExportFile } from '../exports/export-log';
import { translateRefusal } from '../i18n/translate-refusal';
import { isRefusal } from '../platform/errors';
import { parseInput } from '../platform/input';
import { pageInput } from '../platform/paging';
import type { Tenant } from '../tenancy/tenant';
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
    if (!top || cursor) return readLog(tenant, log, filter, { cursor, limit });
    // The longer id sorts just after it.
    const page = await readLog(tenant, log, filter, { cursor: `${top}z`, limit });
    if (page.data.length === 0) return readLog(tenant, log, filter, { limit });
    return { ...page, newer: await countNewer(log.matching(tenant, filter), top) };
  }, given);
}

/** The handler of a log's download. */
export function exportRoute(
  exportFile: (tenant: Tenant, query: Query) => Promise<ExportFile>,
): (request: Request) => Promise<Response> {
  return async ({ url }) => {
    const tenant = await currentTenant();
    try {
      return await downloadFile(exportFile(tenant, Object.fromEntries(new URL(url).searchParams)));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return new Response(await translateRefusal(error), { status: error.status });
    }
  };
}
