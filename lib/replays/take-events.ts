import type { AddedDelivery } from '../queue/add-deliveries';
import { changeDeliveries, CHUNK } from '../queue/change-deliveries';
import type { DeliveryKey } from '../queue/delivery-id';
import { lockEvents } from '../queue/locks';
import type { ReplayRow } from '../queue/replay-rows';
import { joinReplay } from '../queue/transitions';
import { routeEvents } from '../routing/route-events';
import type { Database, Row } from '../platform/db/database';
import { asSystem } from '../tenancy/tenant';
import { requestOf } from './replay';
import type { Taken } from './take-up';

/** Filters read the bodies, so a chunk of large events is cut short. So is one of events with many endpoints. */
const MOST_BYTES = 2 * 2 ** 20;
/** Each source's route is read anew. */
const MOST_SOURCES = 20;

type StoredEvent = Pick<Row.Event, 'id' | 'sourceId' | 'type' | 'size'>;

async function readChunk(
  { action }: Row.Replay,
  keys: DeliveryKey[],
  tx: Database,
): Promise<{ events: StoredEvent[]; isCut: boolean }> {
  const found = await tx.$queryRaw<(StoredEvent & { extra: number; endpoints: number })[]>`
    WITH event AS (SELECT * FROM events WHERE id = ANY(${keys.map((key) => key.eventId)}))
    SELECT id, source_id AS "sourceId", type, size, (SELECT extra_bytes FROM payloads WHERE event_id = id) AS extra, coalesce(endpoints, 0) AS endpoints FROM event LEFT JOIN (
      SELECT source_id, count(*)::int AS endpoints FROM subscriptions
      WHERE ${action === 'release'} AND source_id = ANY(ARRAY(SELECT DISTINCT source_id FROM event)) GROUP BY 1) source USING (source_id)
    ORDER BY id`;
  let [bytes, rows] = [0, 0];
  const sourceIds = new Set<string>();
  const events = found.filter(({ sourceId, size, extra, endpoints }) => {
    const fits = bytes < MOST_BYTES && rows < CHUNK && sourceIds.size < MOST_SOURCES;
    sourceIds.add(sourceId);
    bytes += size + extra;
    rows += endpoints;
    return fits;
  });
  return { events, isCut: events.length < found.length };
}

async function discard(events: StoredEvent[], tx: Database): Promise<ReplayRow[]> {
  const ids = await lockEvents(
    events.map(({ id }) => id),
    tx,
  );
  return tx.$queryRaw`
    UPDATE events SET routing = 'discarded' WHERE id = ANY(${ids}) AND routing <> 'routed'
    RETURNING id AS "eventId", source_id AS "ownerId", 'succeeded' AS result`;
}

async function release(replay: Row.Replay, events: StoredEvent[], tx: Database): Promise<ReplayRow[]> {
  const { added } = await routeEvents(asSystem(replay.workspaceId), events, { replayId: replay.id }, tx);
  return added.map(toRow);
}

/** An endpoint whose delivery failed or was cancelled has not had the event either. That delivery gets another attempt. */
async function send(
  { id: replayId, workspaceId }: Row.Replay,
  { endpointId, ignoreFilters }: { endpointId: string; ignoreFilters: boolean },
  events: StoredEvent[],
  tx: Database,
): Promise<ReplayRow[]> {
  const rows: ReplayRow[] = [];
  const retryUndelivered = async (eventIds: string[]): Promise<void> => {
    const changed = await changeDeliveries(
      eventIds.map((eventId) => ({ eventId, endpointId })),
      (delivery) => (['failed', 'cancelled'].includes(delivery.status) ? joinReplay(delivery, replayId) : delivery),
      tx,
    );
    rows.push(...changed.map(({ eventId }) => toRow({ event: eventId, endpoint: endpointId, failure: null })));
  };
  const options = { replayId, only: endpointId, ignoreFilters, onceLocked: retryUndelivered };
  const { added } = await routeEvents(asSystem(workspaceId), events, options, tx);
  return [...rows, ...added.map(toRow)];
}

function toRow({ event, endpoint, failure }: AddedDelivery): ReplayRow {
  return { eventId: event, ownerId: endpoint, result: failure ? 'failed' : 'waiting' };
}

function act(replay: Row.Replay, events: StoredEvent[], tx: Database): Promise<ReplayRow[]> {
  const request = requestOf(replay);
  if (request.action === 'send') return send(replay, request, events, tx);
  return request.action === 'release' ? release(replay, events, tx) : discard(events, tx);
}

export async function takeEvents(replay: Row.Replay, keys: DeliveryKey[], tx: Database): Promise<Taken> {
  const { events, isCut } = await readChunk(replay, keys, tx);
  const rows = await act(replay, events, tx);
  const actedOn = new Set(rows.map(({ eventId }) => eventId));
  for (const { id, sourceId } of events)
    if (!actedOn.has(id)) rows.push({ eventId: id, ownerId: sourceId, result: 'skipped' });
  return { ids: events.map(({ id }) => id), isCut, rows };
}
