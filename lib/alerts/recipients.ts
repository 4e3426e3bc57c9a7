import { WAITING, type Waiting } from '../outbox/sending-state';
import { db, type Database } from '../platform/db/database';

/** `locale` replaces the language of the recipient's mail, for one message. */
export type Recipient = { channelId: string; locale?: string } | { userId: string };

/** Names the queue in which a recipient's messages keep their order. An owner has one for each workspace. */
export function queueOf(workspaceId: string, recipient: Recipient): string {
  return 'channelId' in recipient ? recipient.channelId : `${workspaceId} ${recipient.userId}`;
}

/** By the queue's name. An empty queue is left out. */
export async function waitingIn(queues: string[], database: Database = db()): Promise<Map<string, Waiting>> {
  const groups = await database.alertMessage.groupBy({
    by: ['recipient'],
    where: { recipient: { in: queues } },
    ...WAITING,
  });
  return new Map(groups.map((group) => [group.recipient, group]));
}
