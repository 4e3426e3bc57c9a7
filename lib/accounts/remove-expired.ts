import { db, Prisma } from '../platform/db/database';

const BATCH_SIZE = 1000;

/** Removes a batch of each kind of expired row, and returns whether there may be more. */
export async function removeExpiredAccess(): Promise<boolean> {
  let hasMore = false;
  for (const table of ['sessions', 'account_tokens', 'rate_limits', 'recovered_events', 'removal_notices'].map((name) =>
    Prisma.raw(name),
  )) {
    const removed = await db().$executeRaw`
      DELETE FROM ${table} WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM ${table} WHERE expires_at <= ${new Date()} LIMIT ${BATCH_SIZE} FOR UPDATE SKIP LOCKED))`;
    hasMore ||= removed === BATCH_SIZE;
  }
  return hasMore;
}
