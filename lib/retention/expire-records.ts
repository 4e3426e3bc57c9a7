import { db, Prisma } from '../platform/db/database';
import { byIndex } from '../platform/db/sql';
import { DAY } from '../platform/duration';
import { idFloor } from '../platform/ids';
import { settings } from '../platform/settings';
import { deleteSomeRejections } from '../rejections/delete-rejections';
import { recordGaps } from '../rejections/record-gaps';

/** Charts reach back a month, however short the retention. */
const COUNTS_KEPT = 35 * DAY;
const ROWS_AT_ONCE = 5000;
/** Replays' rows are not counted as storage, where they could keep orders out. So a workspace has only this many. */
export const MOST_REPLAY_ROWS = 2_000_000;

/** Each function here deletes a batch of what meets the condition, and returns whether there may be more. */
export async function deleteRejections(condition: Prisma.Sql): Promise<boolean> {
  return (await deleteSomeRejections(condition, db())).length > 0;
}

/** The condition may refer to the source or endpoint as `owner`. */
export async function deleteCounts(condition: Prisma.Sql): Promise<boolean> {
  let count = 0;
  for (const noun of ['source', 'endpoint'].map(Prisma.raw)) {
    count += await db().$executeRaw`
      DELETE FROM ${noun}_counts WHERE (${noun}_id, at) IN (
        SELECT old.* FROM ${noun}s owner, LATERAL (
          SELECT ${noun}_id, at FROM ${noun}_counts WHERE ${noun}_id = owner.id AND ${condition} LIMIT ${ROWS_AT_ONCE}) old
        LIMIT ${ROWS_AT_ONCE})`;
  }
  return count >= ROWS_AT_ONCE;
}

export async function deleteRows(table: 'audit_entries' | 'replays', condition: Prisma.Sql): Promise<boolean> {
  const count = await db().$executeRaw`
    DELETE FROM ${Prisma.raw(table)} WHERE id = ANY(ARRAY(
      SELECT id FROM ${Prisma.raw(table)} WHERE ${condition} LIMIT ${ROWS_AT_ONCE}))`;
  return count === ROWS_AT_ONCE;
}

const cutoff = (): Date => new Date(Date.now() - settings().RELEVO_RETENTION);

/** A correctly signed rejection stays until someone decides. A well-formed one may have been an order, so it leaves a gap. */
export function expireRejections(): Promise<boolean> {
  return byIndex(async (tx) => {
    const isOld = Prisma.sql`trust <> 'signed' AND last_received_at < ${cutoff()}::timestamp`;
    const deleted = await deleteSomeRejections(isOld, tx);
    const wellFormed = deleted.filter(({ trust }) => trust === 'plausible');
    await recordGaps(
      wellFormed.map((rejection) => ({ ...rejection, cause: 'expired' })),
      tx,
    );
    return deleted.length > 0;
  });
}

export const expireCounts = (): Promise<boolean> =>
  deleteCounts(Prisma.sql`at < ${new Date(Date.now() - COUNTS_KEPT)}::timestamp`);

/** A replay can have a million rows, too many to go with it in one statement. */
export async function deleteReplays(condition: Prisma.Sql): Promise<boolean> {
  const count = await byIndex(
    (tx) => tx.$executeRaw`
      DELETE FROM replay_rows WHERE ctid = ANY(ARRAY(
        SELECT entry.ctid FROM (SELECT id FROM replays WHERE ${condition} LIMIT ${ROWS_AT_ONCE}) replay,
          LATERAL (SELECT ctid FROM replay_rows WHERE replay_id = replay.id LIMIT ${ROWS_AT_ONCE}) entry
        LIMIT ${ROWS_AT_ONCE}))`,
  );
  return count === ROWS_AT_ONCE || deleteRows('replays', condition);
}

/** Deletes the finished replays after which their workspace has begun others with too many rows. */
export async function trimReplays(): Promise<boolean> {
  const surplus = await db().$queryRaw<{ id: string }[]>`
    SELECT id FROM (
      SELECT id, finished_at, sum(row_count) OVER (PARTITION BY workspace_id ORDER BY id DESC) - row_count AS later_rows
      FROM replays WHERE workspace_id IN (SELECT workspace_id FROM replays GROUP BY 1 HAVING sum(row_count) >= ${MOST_REPLAY_ROWS}::int)
    ) replay WHERE later_rows >= ${MOST_REPLAY_ROWS}::int AND finished_at IS NOT NULL LIMIT ${ROWS_AT_ONCE}`;
  if (surplus.length > 0) await deleteReplays(Prisma.sql`id = ANY(${surplus.map(({ id }) => id)})`);
  return surplus.length > 0;
}

export const expireReplays = (): Promise<boolean> =>
  deleteReplays(Prisma.sql`id < ${idFloor('rpl', cutoff())} AND finished_at < ${cutoff()}::timestamp`);
