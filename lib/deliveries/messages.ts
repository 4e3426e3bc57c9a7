import { LRUCache } from 'lru-cache';
import { pool } from '../platform/database';
import { processWide } from '../platform/process-wide';
import { messageOf, type Message } from '../providers/provider';

/** What a message takes besides its body. */
const OVERHEAD = 1024;

const held = processWide(
  'heldMessages',
  () =>
    new LRUCache<string, { message: Message; uses: number }>({
      maxSize: 32 * 2 ** 20,
      sizeCalculation: ({ message }) => message.body.length + OVERHEAD,
    }),
);

/** Keeps a message that was just stored at hand, while there is room, for the deliveries that will soon be claimed. */
export function holdMessage(eventId: string, message: Message, uses: number): void {
  held().set(eventId, { message, uses });
}

/** The messages of claimed deliveries, by event id. That of an event deleted meanwhile may be absent. */
export async function messagesOf(deliveries: { eventId: string }[]): Promise<Map<string, Message>> {
  const messages = new Map<string, Message>();
  const missing = new Set<string>();
  for (const { eventId } of deliveries) {
    const entry = held().peek(eventId);
    if (entry) messages.set(eventId, entry.message);
    else if (!messages.has(eventId)) missing.add(eventId);
    if (entry && --entry.uses === 0) held().delete(eventId);
  }
  if (missing.size === 0) return messages;

  const { rows } = await pool().query<{ id: string; headers: string; body: Buffer }>(
    `SELECT id, headers, body FROM unnest($1::text[]) id, LATERAL (SELECT * FROM payloads WHERE event_id = id LIMIT 1) payload`,
    [[...missing]],
  );
  for (const row of rows) messages.set(row.id, messageOf(row));
  return messages;
}
