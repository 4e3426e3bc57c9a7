import { Prisma, type Database, type Row } from '../platform/db/database';
import { byIndex } from '../platform/db/sql';
import { deliveryKey } from '../queue/delivery-id';
import { addReplayRows, type ReplayRow } from '../queue/replay-rows';
import { rowsOf } from './count-results';
import { requestOf } from './replay';

/** Accounts for the selected rows that the action did not apply to. Returns how many there are. */
export async function skipRestOfSelection(replay: Row.Replay, tx: Database): Promise<number> {
  const { ids } = requestOf(replay).filter as { ids?: string[] };
  if (!ids) return 0;
  const keys = ids.map(deliveryKey);
  const selected =
    rowsOf(replay.action) === 'events'
      ? Prisma.sql`
        SELECT id AS "eventId", source_id AS "ownerId", workspace_id FROM events WHERE id = ANY(${ids})
          AND (SELECT true FROM replay_rows WHERE replay_id = ${replay.id} AND event_id = id LIMIT 1) IS NULL`
      : Prisma.sql`
        SELECT event_id AS "eventId", endpoint_id AS "ownerId", workspace_id FROM deliveries
        WHERE event_id = ANY(${keys.map((key) => key.eventId)})
          AND event_id || endpoint_id = ANY(${keys.map((key) => key.eventId + key.endpointId)})`;
  const rows = await byIndex(
    (tx) => tx.$queryRaw<ReplayRow[]>`
      SELECT "eventId", "ownerId", 'skipped' AS result FROM (${selected}) selected WHERE workspace_id = ${replay.workspaceId}`,
    tx,
  );
  return addReplayRows(replay.id, rows, tx);
}
