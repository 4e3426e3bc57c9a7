import type { Lease } from './claim';
import { routingOf, type DeliveryPlan } from './delivery-plan';
import { storePlanned } from './add-deliveries';
import { queueLocksOf } from './locks';
import { weightOf } from './slots';
import { addUsageOf, ROW_BYTES } from './usage';
import { Columns, type RowOf } from '../platform/db/columns';
import type { Database, Row } from '../platform/db/database';
import { fromMs, hotStatement } from '../platform/db/hot-statement';
import { lockTimeoutOf } from '../platform/db/sql';
import { encodeHead, type Message } from '../payloads/message';
import { settings } from '../platform/settings';

/** Nothing is written if the source changed since its route was read (`outdated`), or its workspace is `full`. */
export type InsertResult = 'inserted' | 'duplicate' | 'outdated' | 'full';

export type NewEvent = {
  id: string;
  route: Row.Source;
  message: Message;
  searchText?: Buffer;
  externalId: string;
  variant: string;
  type: string | undefined;
  holdReason: string | undefined;
  plan: DeliveryPlan;
  isTest: boolean;
  mayExceedStorage?: boolean;
  receivedAt: number;
};

/** `claimed` names the endpoints whose deliveries begin with the lease on them. */
export type EventToInsert = { event: NewEvent; claimed: string[] };

// prettier-ignore
const EVENTS = new Columns(6, {
  id: 'text', workspace: 'text', source: 'text', revision: 'int', externalId: 'text', variant: 'text', type: 'text',
  routing: 'text', hold: 'text', test: 'boolean', owed: 'boolean', at: 'bigint', skips: 'jsonb', extra: 'int', bytes: 'int',
  headAt: 'int', head: 'int', bodyAt: 'int', size: 'int', searchAt: 'int', search: 'int',
});
// prettier-ignore
const DELIVERIES = new Columns(EVENTS.end, {
  event: 'text', endpoint: 'text', workspace: 'text', weight: 'int', at: 'bigint', waits: 'boolean', key: 'text', place: 'int',
  failure: 'text',
});
const SOURCES = new Columns(DELIVERIES.end, { source: 'text', revision: 'int' });
// Last, since pg copies all that it has written of a request whenever a further value does not fit.
const [HEADS, BODIES] = [`$${SOURCES.end}`, `$${SOURCES.end + 1}`];

const LOCK_SOURCES = `
  SELECT array_agg(source || revision) FILTER (WHERE is_full IS NULL), array_agg(source) FILTER (WHERE is_full)
  INTO outdated, no_room
  FROM ${SOURCES.select()} given LEFT JOIN LATERAL (
    SELECT (SELECT bytes >= coalesce(max_stored_bytes, $4) FROM workspace_usage usage, workspaces workspace
      WHERE usage.workspace_id = sources.workspace_id AND workspace.id = sources.workspace_id) IS TRUE AS is_full
    FROM sources WHERE id = source AND sources.revision = given.revision FOR SHARE) locked ON true`;

// In a fixed order, so that two instances cannot deadlock.
const INSERT_EVENTS = `
  WITH inserted AS (
    INSERT INTO events (id, workspace_id, source_id, external_id, variant, type, routing, hold_reason, is_test, size, search_size, received_at)
    SELECT id, workspace, source, "externalId", variant, type, routing, hold, test IS TRUE, size, search, ${fromMs('at')}
    FROM ${EVENTS.select('id', 'workspace', 'source', 'revision', 'externalId', 'variant', 'type', 'routing', 'hold', 'test', 'owed', 'size', 'search', 'at')} given
    WHERE (outdated IS NULL OR source || revision <> ALL(outdated)) AND (no_room IS NULL OR owed OR source <> ALL(no_room))
    ORDER BY source, "externalId", variant, id
    ON CONFLICT (source_id, external_id, variant) DO NOTHING
    RETURNING id
  )
  SELECT array_agg(id) INTO stored FROM inserted;
  IF cardinality(stored) IS DISTINCT FROM cardinality(${EVENTS.parameterOf('id')}) THEN
    skipped = ARRAY(SELECT unnest(${EVENTS.parameterOf('id')}) EXCEPT SELECT unnest(stored));
  END IF`;

const storedEvents = (...names: Parameters<typeof EVENTS.select>): string =>
  `${EVENTS.select('id', ...names)} given WHERE id <> ALL(skipped)`;

// Headers and bodies travel in a binary value each, which is not escaped. The totals come last, since their rows are
// what other commits wait for.
const insertSql = (isPlain: boolean): string => `
  DECLARE outdated text[]; no_room text[]; stored text[]; skipped text[] = '{}';
  BEGIN
  PERFORM ${lockTimeoutOf('$1')};
  ${LOCK_SOURCES};
  IF $5 <> '{}' THEN PERFORM ${queueLocksOf('unnest($5) endpoint_id')}; END IF;
  ${INSERT_EVENTS};

  INSERT INTO payloads (event_id, headers, body, skips, extra_bytes, search_text)
  SELECT id, convert_from(substring(${HEADS} FROM "headAt" FOR head), 'UTF8'), substring(${BODIES} FROM "bodyAt" FOR size), skips, extra,
    substring(${BODIES} FROM "searchAt" FOR search)
  FROM ${storedEvents('headAt', 'head', 'bodyAt', 'size', 'skips', 'extra', 'searchAt', 'search')};

  WITH planned AS (
    SELECT *, NULL::text AS replay, CASE WHEN waits IS NULL THEN $2 END AS claim, CASE WHEN waits IS NULL THEN $3 END AS until
    FROM ${DELIVERIES.select()} given WHERE event <> ALL(skipped)
  ), ${storePlanned({ isPlain })}
  SELECT json_build_object('skipped', skipped, 'outdated', outdated, 'full', no_room) INTO answer;

  INSERT INTO source_counts AS sum (source_id, at, received)
  SELECT source, ${fromMs('at / 60000 * 60000')}, count(*) FROM ${storedEvents('source', 'at')} GROUP BY 1, 2 ORDER BY 1, 2
  ON CONFLICT (source_id, at) DO UPDATE SET received = sum.received + excluded.received;
  ${addUsageOf(`(SELECT workspace, 1 AS events, bytes FROM ${storedEvents('workspace', 'bytes')})`)};
  END`;

/** `outdated` has each such source's id and revision, joined. */
type Inserted = { skipped: string[]; outdated: string[] | null; full: string[] | null };

const PARAMETERS = ['int', 'text', 'bigint', 'bigint', 'text[]'].concat(
  EVENTS.parameterTypes,
  DELIVERIES.parameterTypes,
  SOURCES.parameterTypes,
  ['bytea', 'bytea'],
);
const insertPlain = hotStatement<Inserted>('insert_plain_events', PARAMETERS, insertSql(true));
const insertAny = hotStatement<Inserted>('insert_events', PARAMETERS, insertSql(false));

class Pieces {
  private readonly pieces: Buffer[] = [];
  private length = 0;

  /** Returns where the piece begins, counted from 1 as SQL does. */
  add(piece: Buffer): number {
    this.pieces.push(piece);
    return (this.length += piece.length) - piece.length + 1;
  }

  /** A lone piece is not copied, which matters for the largest bodies. */
  joined(): Buffer {
    return this.pieces.length === 1 ? this.pieces[0]! : Buffer.concat(this.pieces);
  }
}

function eventRow(event: NewEvent, heads: Pieces, bodies: Pieces): RowOf<typeof EVENTS> {
  const { route, message, plan, holdReason, searchText } = event;
  const head = Buffer.from(encodeHead(message));
  const skips = plan.skips && JSON.stringify(plan.skips);
  const extra = ROW_BYTES.event + (skips ? Buffer.byteLength(skips) : 0) + (searchText?.length ?? 0);
  return {
    id: event.id,
    workspace: route.workspaceId,
    source: route.id,
    revision: route.revision,
    externalId: event.externalId,
    variant: event.variant,
    type: event.type,
    routing: holdReason ? 'held' : routingOf(plan),
    hold: holdReason,
    test: event.isTest || undefined,
    owed: event.mayExceedStorage || undefined,
    at: event.receivedAt,
    skips,
    extra,
    bytes: head.length + message.body.length + extra + ROW_BYTES.delivery * plan.endpoints.length,
    headAt: heads.add(head),
    head: head.length,
    bodyAt: bodies.add(message.body),
    size: message.body.length,
    searchAt: searchText && bodies.add(searchText),
    search: searchText?.length,
  };
}

function deliveryRows(batch: EventToInsert[]): RowOf<typeof DELIVERIES>[] {
  const rows: RowOf<typeof DELIVERIES>[] = [];
  for (const { event, claimed } of batch) {
    const { endpoints, orderKeys, failures } = event.plan;
    for (const { id } of endpoints) {
      const key = orderKeys?.[id];
      rows.push({
        event: event.id,
        endpoint: id,
        workspace: event.route.workspaceId,
        weight: weightOf(event.message.body.length),
        at: event.receivedAt,
        waits: claimed.length === endpoints.length || claimed.includes(id) ? undefined : true,
        key,
        place: key === undefined ? undefined : rows.length,
        failure: failures?.[id],
      });
    }
  }
  return rows;
}

/** Sorted, since they are locked in this order. */
function sourceRows(batch: EventToInsert[]): RowOf<typeof SOURCES>[] {
  return [...new Set(batch.map(({ event }) => event.route))]
    .map(({ id, revision }) => ({ source: id, revision }))
    .sort((one, other) => (one.source < other.source ? -1 : 1));
}

/** Writes events, their bodies and their deliveries in one call. */
export async function insertEvents(
  batch: EventToInsert[],
  lease: Lease,
  { tx, lockTimeoutMs }: { tx?: Database; lockTimeoutMs?: number },
): Promise<InsertResult[]> {
  const [heads, bodies] = [new Pieces(), new Pieces()];
  const events = batch.map(({ event }) => eventRow(event, heads, bodies));
  const deliveries = deliveryRows(batch);
  const ordered = deliveries.filter(({ key }) => key !== undefined);
  const insert = ordered.length > 0 || deliveries.some(({ failure }) => failure) ? insertAny : insertPlain;
  const { skipped, outdated, full } = await (tx ? insert.within(tx) : insert)(
    lockTimeoutMs ?? null,
    lease.token,
    lease.until,
    settings().RELEVO_MAX_STORED_BYTES,
    [...new Set(ordered.map(({ endpoint }) => endpoint))],
    ...EVENTS.valuesOf(events),
    ...DELIVERIES.valuesOf(deliveries),
    ...SOURCES.valuesOf(sourceRows(batch)),
    heads.joined(),
    bodies.joined(),
  );

  const skippedIds = new Set(skipped);
  return batch.map(({ event: { id, route } }) => {
    if (skipped.length === 0 || !skippedIds.has(id)) return 'inserted';
    if (outdated?.includes(route.id + route.revision)) return 'outdated';
    return full?.includes(route.id) ? 'full' : 'duplicate';
  });
}
