import { AsyncResource } from 'node:async_hooks';
import { namesOf } from '../logs/names';
import { readLog, type Log } from '../logs/read-log';
import { currentBudget } from '../platform/budgets/request-budget';
import { oneOf } from '../platform/input';
import type { Tenant } from '../tenancy/tenant';
import { BYTE_ORDER_MARK, csvLine, type Cell } from './csv';
import { linesWithBodies } from './json-lines';

const PAGE_SIZE = 500;

export const EXPORT_FORMATS = ['csv', 'jsonl'] as const;
export const formatField = {
  format: oneOf(EXPORT_FORMATS).default('csv').describe('jsonl has the headers and bodies too.'),
};

export type ExportFile = { name: string; content: ReadableStream<Uint8Array> };

type Export<Filter, Item, Line> = {
  name: string;
  log: Log<Filter, Item>;
  columns: (keyof Line & string)[];
  /** The sources and endpoints that an item refers to, and the item with their names. */
  idsIn: (item: Item) => string[];
  withNames: (item: Item, nameOf: (id: string) => string) => Line;
  eventIdOf: (item: Item) => string;
};

/** All that matches, newest first. A page is read only when the one before has been taken. */
export async function exportLog<Filter extends { q?: string }, Item extends { id: string }, Line extends object>(
  tenant: Tenant,
  { name, log, columns, idsIn, withNames, eventIdOf }: Export<Filter, Item, Line>,
  filter: Filter,
  format: (typeof EXPORT_FORMATS)[number],
): Promise<ExportFile> {
  await currentBudget()?.beginExport();
  async function* text(): AsyncGenerator<string> {
    if (format === 'csv') yield BYTE_ORDER_MARK + csvLine(columns);
    let cursor: string | undefined;
    do {
      const { data, nextCursor } = await readLog(tenant, log, filter, { cursor, limit: PAGE_SIZE, isInOrder: true });
      const names = await namesOf(tenant, data.flatMap(idsIn));
      const lines = data.map((item) => withNames(item, (id) => names.get(id) ?? ''));
      if (format === 'csv') yield lines.map((line) => csvLine(columns.map((column) => line[column] as Cell))).join('');
      else yield* linesWithBodies(tenant, lines, data.map(eventIdOf));
      cursor = nextCursor ?? undefined;
      // Even a page without matches ends a pull, so that a search stops once its reader has gone.
      if (data.length === 0) yield '';
    } while (cursor);
  }
  const pieces = text();
  const content = new ReadableStream<Uint8Array>({
    // Bound, so that its queries count against the request's workspace whatever event asks for more.
    pull: AsyncResource.bind(async (controller: ReadableStreamDefaultController<Uint8Array>) => {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    }),
  });
  return { name: `relevo-${name}-${new Date().toISOString().slice(0, 10)}.${format}`, content };
}
