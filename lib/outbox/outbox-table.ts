import { Prisma, type Database } from '../platform/db/database';
import { newId, timeOfId } from '../platform/ids';

/** Each has the columns id, recipient, attempts, due_at, waits_since and leased_until. */
export type OutboxTable = 'mails' | 'alert_messages';

export const tableOf = (table: OutboxTable): Prisma.Sql => Prisma.raw(table);

/** The columns of a message that is due now. Its id sorts behind those that wait, even if the clock was set back. */
export async function newMessage(
  table: OutboxTable,
  recipient: string,
  tx: Database,
): Promise<{ id: string; recipient: string; dueAt: Date }> {
  const [last] = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM ${tableOf(table)} WHERE recipient = ${recipient} ORDER BY id DESC LIMIT 1`;
  const now = Date.now();
  const time = last ? Math.max(now, timeOfId(last.id).getTime() + 1) : now;
  return { id: newId('msg', time), recipient, dueAt: new Date(now) };
}
