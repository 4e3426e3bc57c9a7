import { db, Prisma } from '../platform/db/database';
import { CLOCK_SKEW, MINUTE } from '../platform/duration';
import { settings } from '../platform/settings';
import { tableOf, type OutboxTable } from './outbox-table';

const MOST_AT_ONCE = 20;

export type Sending = {
  /** Null if the recipient took the message. */
  error: string | null;
  /** This message can never be sent. */
  isFinal?: boolean;
  /** When to try again a message that had this many attempts before this one. Null gives it up. */
  retryAt(attempts: number): number | null;
  /** Stores the result where users see it. */
  record(isGivenUp: boolean): Promise<unknown>;
};

export type Outbox = {
  table: OutboxTable;
  /** An expression over the row `message`. Messages with different values take turns. */
  turn: Prisma.Sql;
  /** A condition on `message`, while which it waits. */
  isHeld?: Prisma.Sql;
  /** Returns nothing if the message has been deleted. */
  send(id: string): Promise<Sending | undefined>;
};

type Claimed = { id: string; recipient: string; attempts: number; isDue: boolean };

const at = (time: number): Prisma.Sql => Prisma.sql`${new Date(time)}::timestamp`;

/** Passes over rows that are being deleted, since waiting for them could deadlock. */
function update({ table }: Outbox, changes: Prisma.Sql, where: Prisma.Sql): Promise<number> {
  return db().$executeRaw`
    UPDATE ${tableOf(table)} SET ${changes}
    WHERE id = ANY(ARRAY(SELECT id FROM ${tableOf(table)} WHERE ${where} FOR UPDATE SKIP LOCKED))`;
}

/** A wait that began in the future shows that the clock was set back. It begins again now, with the length it had. */
function restartFutureWaits(outbox: Outbox, now: number): Promise<number> {
  const future = at(now + CLOCK_SKEW);
  return update(
    outbox,
    Prisma.sql`due_at = ${at(now)} + (due_at - coalesce(waits_since, due_at)), waits_since = ${at(now)}`,
    Prisma.sql`due_at > ${future} AND coalesce(waits_since, due_at) > ${future}`,
  );
}

/** Leases the oldest message of each recipient who has any that is due. A second instance finds it leased, and waits. */
function claim({ table, turn, isHeld = Prisma.sql`false` }: Outbox, now: number): Promise<Claimed[]> {
  const messages = tableOf(table);
  const leaseEnd = now + settings().RELEVO_DELIVERY_TIMEOUT + MINUTE;
  // A lease that ends much later than a new one was taken before the clock was set back.
  const isFree = Prisma.sql`(leased_until IS NULL OR leased_until <= ${at(now)} OR leased_until > ${at(leaseEnd + MINUTE)})`;
  return db().$queryRaw`
    UPDATE ${messages} SET leased_until = ${at(leaseEnd)} WHERE id = ANY(ARRAY(
      SELECT id FROM ${messages} WHERE ${isFree} AND id = ANY(ARRAY(
        SELECT message.id FROM (SELECT DISTINCT recipient FROM ${messages} WHERE due_at <= ${at(now)}) due,
          LATERAL (SELECT * FROM ${messages} WHERE recipient = due.recipient ORDER BY id LIMIT 1) message
        WHERE ${isFree} AND NOT ${isHeld}
        ORDER BY row_number() OVER (PARTITION BY ${turn} ORDER BY message.id), message.id LIMIT ${MOST_AT_ONCE}))
      FOR UPDATE SKIP LOCKED))
    RETURNING id, recipient, attempts, due_at <= ${at(now)} AS "isDue"`;
}

/** The failure counts for each message that was due. So the oldest uses up no retry when a newer one has it sent early. */
async function postpone(
  outbox: Outbox,
  { id, recipient }: Claimed,
  sending: Sending,
  claimedAt: number,
): Promise<void> {
  const wasDue = Prisma.sql`recipient = ${recipient} AND due_at <= ${at(claimedAt)}`;
  const counts = await db().$queryRaw<{ attempts: number }[]>`
    SELECT DISTINCT attempts FROM ${tableOf(outbox.table)} WHERE ${wasDue}`;
  for (const { attempts } of counts) {
    const now = Date.now();
    // A message is given up only after an attempt of its own.
    const dueAt = sending.retryAt(attempts) ?? now + MINUTE;
    const changes = Prisma.sql`attempts = attempts + 1, due_at = ${at(dueAt)}, waits_since = ${at(now)}`;
    await update(outbox, changes, Prisma.sql`${wasDue} AND attempts = ${attempts}`);
  }
  await db().$executeRaw`UPDATE ${tableOf(outbox.table)} SET leased_until = NULL WHERE id = ${id}`;
}

/** Returns whether the recipient's next message may go. */
async function attempt(outbox: Outbox, message: Claimed, claimedAt: number): Promise<boolean> {
  const sending = await outbox.send(message.id);
  if (!sending) return true;
  const { error, isFinal } = sending;
  const isGivenUp = !!error && (isFinal || (message.isDue && sending.retryAt(message.attempts) === null));
  await sending.record(isGivenUp);
  if (error && !isGivenUp) {
    await postpone(outbox, message, sending, claimedAt);
    return false;
  }
  await db().$executeRaw`DELETE FROM ${tableOf(outbox.table)} WHERE id = ${message.id}`;
  // The recipient is back, so the others need not sit out their delays.
  const now = at(Date.now());
  const waits = Prisma.sql`recipient = ${message.recipient} AND due_at > ${now}`;
  if (!error) await update(outbox, Prisma.sql`due_at = ${now}, waits_since = NULL`, waits);
  return true;
}

/** Sends a round of messages, one at a time for each recipient and oldest first. Returns whether there may be more. */
export async function sendInOrder(outbox: Outbox): Promise<boolean> {
  const now = Date.now();
  await restartFutureWaits(outbox, now);
  const claimed = await claim(outbox, now);
  const advanced = await Promise.all(claimed.map((message) => attempt(outbox, message, now)));
  return claimed.length === MOST_AT_ONCE || advanced.includes(true);
}
