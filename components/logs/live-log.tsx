import type { ReactNode } from 'react';
import { loadLog, type LoadedLog } from '@/lib/entry/dashboard/load-log';
import { readQuery, withQuery, type Query, type QueryProps } from '@/lib/entry/dashboard/query';
import type { Log as LogOf } from '@/lib/logs/read-log';
import type { ReplayKind } from '../replays/replay-dialog';
import { RunningReplays } from '../replays/replay-progress';
import type { EmptyProps } from '../ui/empty';
import { Refresh } from '../ui/refresh';
import type { Column } from '../ui/table';
import { endpointFilter, logFilters } from './common-filters';
import { LINKED_FILTERS, withLinkedFilters } from './linked-filters';
import { LiveRows, type LiveRow } from './live-rows';
import { Log } from './log';

/** What a page says about its log. With a `status`, that is not the viewer's to change. */
export type LogPageProps = QueryProps & { path: string; status?: string; empty: EmptyProps };

type LiveLogProps<Filter, Item> = LogPageProps & {
  of: 'events' | 'deliveries';
  log: LogOf<Filter, Item>;
  columns: Column<Item>[];
  describe: (item: Item) => Omit<LiveRow, 'id' | 'cells'>;
  /** The bulk actions that make sense for each status, and under `any` for none. */
  replays: Record<string, ReplayKind[]>;
  amend?: (list: LoadedLog<Item>, filter: Query, cursor?: string) => Promise<LoadedLog<Item>>;
  /** What is rendered beside the rows, such as a faster refresh. */
  beside?: (items: Item[]) => ReactNode;
};

/** A log with all its filters, that keeps itself up to date, and whose rows can be browsed and acted on. */
export async function LiveLog<Filter extends { q?: string }, Item extends { id: string }>(
  props: LiveLogProps<Filter, Item>,
): Promise<ReactNode> {
  const { of, path, status, log, columns, describe, replays, amend, beside, empty } = props;
  const usual = (await logFilters(of)).filter(({ name }) => !status || name !== 'status');
  const { cursor, top, ...chosen } = await readQuery(
    props,
    ...usual.map(({ name }) => name),
    ...LINKED_FILTERS,
    'cursor',
    'top',
  );
  // Clearing the replay's field leaves the other behind in the address.
  if (!chosen.replayId) chosen.replayResult = undefined;
  const filters = await withLinkedFilters(usual, chosen);
  const filter: Query = { ...chosen, status: status ?? chosen.status?.toLowerCase() };
  const found = await loadLog(log, filter, { cursor, top });
  const list = amend && !found.problem ? await amend(found, filter, cursor) : found;
  const query = { ...chosen, cursor };
  const address = withQuery(path, query);
  const { options: endpoints = [] } = await endpointFilter();

  return (
    <>
      <RunningReplays isAboveLog />
      <Log path={path} query={query} list={list} filters={filters} empty={empty}>
        <LiveRows
          key={address}
          columns={columns.map(({ header, width, isActions }) => ({ header, width, isActions }))}
          rows={list.data.map((item) => ({
            id: item.id,
            cells: columns.map(({ cell }) => cell(item)),
            ...describe(item),
          }))}
          hasOlder={Boolean(list.nextCursor)}
          address={address}
          canPin={!cursor && !filter.q}
          newer={list.newer}
          toolbar={{
            of,
            filter,
            endpoints,
            kinds: (replays[filter.status ?? 'any'] ?? []).filter((kind) => kind !== 'send' || endpoints.length > 0),
          }}
        />
      </Log>
      <Refresh seconds={4} />
      {beside?.(list.data)}
    </>
  );
}
