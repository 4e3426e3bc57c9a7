// A replay keeps a row for each delivery or event that it takes up, which says what came of it. A delivery's row is
// written only by whoever holds the delivery's lock, so it adds nothing to the lock order.
import type { Database } from '../platform/db/database';
import { byIndex } from '../platform/db/sql';

/** An event has the first of these that any of its rows has. */
export const REPLAY_RESULTS = ['waiting', 'failed', 'succeeded', 'skipped'] as const;
export type ReplayResult = (typeof REPLAY_RESULTS)[number];

/** `ownerId` is the delivery's endpoint, or the source of an event that the replay sent nowhere. */
export type ReplayRow = { eventId: string; ownerId: string; result: ReplayResult };

/** A row that is there already stays as it is. Returns how many were new. */
export async function addReplayRows(replayId: string, rows: ReplayRow[], tx: Database): Promise<number> {
  if (rows.length === 0) return 0;
  return tx.$executeRaw`
    INSERT INTO replay_rows (replay_id, event_id, owner_id, result)
    SELECT ${replayId}, given.* FROM json_to_recordset(${JSON.stringify(rows)}::json) AS given ("eventId" text, "ownerId" text, result text)
    ON CONFLICT DO NOTHING`;
}

/** The wait of a delivery for a replay's attempt has ended. */
export type EndedWait = { replay: string; event: string; endpoint: string; result: ReplayResult };

/** Stores the results of `waits`, which is SQL for an `EndedWait[]` as JSON. `where` may refer to their fields. */
export const endWaitsOf = (waits: string, where: string = 'true'): string => `
  UPDATE replay_rows SET result = ended.result
  FROM jsonb_to_recordset(${waits}) AS ended (replay text, event text, endpoint text, result text, token text)
  WHERE replay_id = replay AND event_id = event AND owner_id = endpoint AND ${where}`;

export async function endWaits(waits: EndedWait[], tx: Database): Promise<void> {
  if (waits.length > 0) await byIndex((tx) => tx.$executeRawUnsafe(endWaitsOf('$1::jsonb'), JSON.stringify(waits)), tx);
}
