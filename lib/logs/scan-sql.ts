import { Prisma } from '../platform/db/database';
import { allOf } from '../platform/db/sql';
import { searchedByEvent } from './search';
import { deliveryKey } from '../queue/delivery-id';

// Each table has one index for lists: state, owner, event id. A run is its entries for one state and one owner.
const TABLES = {
  events: { alias: 'event', owners: 'sources', state: 'routing', owner: 'source_id', key: 'id' },
  deliveries: {
    alias: 'delivery',
    owners: 'endpoints',
    state: 'status',
    owner: 'endpoint_id',
    key: 'event_id',
  },
};

export type Runs = {
  table: keyof typeof TABLES;
  states: readonly string[];
  /** In place of the table: rows with its columns, whose index begins with another `state`. */
  from?: { rows: Prisma.Sql; state: string };
  /** One source or endpoint, rather than all of the workspace's. */
  ownerId?: string;
  /** A condition on the event's id alone, which the index can answer. */
  within: (eventId: Prisma.Sql) => Prisma.Sql;
  /** What is checked row by row. It may refer to `event` or `delivery`, and to `owner`. */
  where: Prisma.Sql;
  /** A costly condition on `event`, checked once for all of an event's deliveries. */
  search?: Prisma.Sql;
  /** The work of checking one row, if that is more than 1. */
  cost?: Prisma.Sql;
};

/** What to look for, and where. */
export type Scan = {
  of: keyof typeof TABLES;
  workspaceId: string;
  runs: Runs[];
  /** Every row matches, or only a few are named, so a limit alone bounds the work. */
  isDirect: boolean;
};

/** From after `cursor`, an event's or a delivery's id, as far as the event `edge`. */
export type Range = { order: 'ASC' | 'DESC'; cursor?: string; edge?: string; limit?: number };

function inRange({ of }: Scan, key: Prisma.Sql, { order, cursor, edge }: Range): Prisma.Sql {
  const [past, before] = [Prisma.raw(order === 'ASC' ? '>' : '<'), Prisma.raw(order === 'ASC' ? '<' : '>')];
  const last = of === 'deliveries' && cursor?.startsWith('dlv_') && deliveryKey(cursor);
  return allOf(
    last
      ? Prisma.sql`${key} ${past}= ${last.eventId} AND (${key} <> ${last.eventId} OR endpoint_id ${past} ${last.endpointId})`
      : cursor && Prisma.sql`${key} ${past} ${cursor}`,
    edge && Prisma.sql`${key} ${before}= ${edge}`,
  );
}

type Reading = Partial<Pick<Runs, 'where' | 'search'>> & {
  columns: Prisma.Sql;
  around?: (rows: Prisma.Sql) => Prisma.Sql;
};

/**
 * The first rows of each run. The planner must use the table's index on (state, owner, event id): by the primary key it
 * would read every workspace's rows in search of a few. `= ANY` keeps the state in the ORDER BY, which only that index
 * can then supply, and `OFFSET 0` hides the other conditions, for which another index and a sort could look cheaper.
 */
function firstOfEachRun(scan: Scan, range: Range, reading: (runs: Runs) => Reading): Prisma.Sql {
  const order = Prisma.raw(range.order);
  const parts = scan.runs.map((runs) => {
    const sql = (name: keyof typeof TABLES.events): Prisma.Sql =>
      Prisma.raw((name === 'state' && runs.from?.state) || TABLES[runs.table][name]);
    const { columns, where, search, around = (rows) => rows } = reading(runs);
    const inOrder = Prisma.sql`ORDER BY ${sql('state')} ${order}, ${sql('key')} ${order}`;
    const rows = Prisma.sql`
      SELECT ${sql('key')} AS key, ${sql('state')} AS state, ${columns} FROM (
        SELECT * FROM ${runs.from?.rows ?? Prisma.raw(runs.table)} WHERE ${sql('state')} = ANY(ARRAY[wanted]) AND ${sql('owner')} = owner.id
          AND ${inRange(scan, sql('key'), range)} AND ${runs.within(sql('key'))} ${inOrder} OFFSET 0) ${sql('alias')}
      WHERE ${allOf(where)} ${inOrder} LIMIT ${search ? null : (range.limit ?? null)}`;
    const part = Prisma.sql`
      SELECT run.* FROM ${sql('owners')} owner, unnest(${runs.states}::text[]) wanted, LATERAL (${around(rows)}) run
      WHERE owner.workspace_id = ${scan.workspaceId} AND ${allOf(runs.ownerId && Prisma.sql`owner.id = ${runs.ownerId}`)}`;
    return search ? searchedByEvent(part, search) : part;
  });
  return Prisma.join(parts, ' UNION ALL ');
}

/** The matches in a range: rows of `deliveries`, or for events an `event_id` with no `endpoint_id`. */
export function matchesIn(scan: Scan, range: Range): Prisma.Sql {
  const order = Prisma.raw(range.order);
  const isOfEvents = scan.of === 'events';
  const rows = firstOfEachRun(scan, range, ({ where, search }) => ({
    columns: Prisma.raw(isOfEvents ? 'NULL' : 'delivery.*'),
    where,
    search,
  }));
  return Prisma.sql`
    SELECT ${Prisma.raw(isOfEvents ? 'DISTINCT key AS event_id, NULL::text AS endpoint_id' : '*')} FROM (${rows}) found
    ${range.limit ? Prisma.sql`ORDER BY event_id ${order}, endpoint_id ${order} LIMIT ${range.limit}` : Prisma.empty}`;
}

export type Reach = { edge: string | null; work: number; entries: number };

/**
 * How far a step may go: to the first event at which some run has cost `limit`, or to the end if none does. It checks no
 * row, but tells the `work` of checking them, and how many `entries` it read to find that out.
 */
export function reachOf(scan: Scan, range: Range & { limit: number }): Prisma.Sql {
  const [order, nearest, within] = (range.order === 'ASC' ? ['ASC', 'min', '<='] : ['DESC', 'max', '>=']).map((word) =>
    Prisma.raw(word),
  );
  const ahead = firstOfEachRun(scan, range, ({ cost }) => ({
    columns: Prisma.sql`${cost ?? Prisma.raw('1')} AS cost`,
    around: (rows) => Prisma.sql`
      SELECT key, cost, sum(cost) OVER (ORDER BY state ${order}, key ${order} ROWS UNBOUNDED PRECEDING) AS spent FROM (${rows}) first`,
  }));
  return Prisma.sql`
    WITH ahead AS MATERIALIZED (${ahead}), reach AS (SELECT ${nearest}(key) AS edge FROM ahead WHERE spent >= ${range.limit})
    SELECT max(edge) AS edge, coalesce(sum(cost) FILTER (WHERE key ${within} edge), 0)::int AS work, count(*)::int AS entries
    FROM reach, ahead`;
}
