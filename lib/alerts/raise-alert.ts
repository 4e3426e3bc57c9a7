import { newMessage } from '../outbox/outbox-table';
import type { Database, Row } from '../platform/db/database';
import { newId } from '../platform/ids';
import { isMailConfigured } from '../platform/mail';
import { distinctEndpointName } from './endpoint-name';
import { queueOf, type Recipient } from './recipients';

export type NewAlert = Pick<Row.Alert, 'workspaceId' | 'kind' | 'subjectId' | 'subjectName' | 'count'> & {
  from?: Date;
  to?: Date;
  /** When it was counted, if that was before now. */
  createdAt?: Date;
};

async function recipientsOf({ workspaceId, kind }: NewAlert, tx: Database): Promise<Recipient[]> {
  const channels = await tx.alertChannel.findMany({ where: { workspaceId, kinds: { has: kind } } });
  const ownerMail = await tx.ownerMail.findUnique({ where: { workspaceId } });
  const isForOwners = isMailConfigured() && (ownerMail?.kinds.includes(kind) ?? true);
  const mailed = channels.map(({ label }) => label);
  const owners = isForOwners
    ? await tx.membership.findMany({ where: { workspaceId, role: 'owner', user: { email: { notIn: mailed } } } })
    : [];
  return [...channels.map(({ id }) => ({ channelId: id })), ...owners.map(({ userId }) => ({ userId }))];
}

/** Writes the alert with its messages, unless the same incident is open already, as when a second instance was first. */
export async function raiseAlert(
  alert: NewAlert,
  tx: Database,
  { isOver, to }: { isOver?: boolean; to?: Recipient[] } = {},
): Promise<void> {
  const now = new Date();
  const id = newId('alr');
  const { workspaceId, subjectId } = alert;
  const subjectName = subjectId.startsWith('ep_')
    ? await distinctEndpointName(workspaceId, subjectId, alert.subjectName, tx)
    : alert.subjectName;
  const data = { createdAt: now, ...alert, id, subjectName, lastSeenAt: now, resolvedAt: isOver ? now : null };
  if ((await tx.alert.createMany({ data, skipDuplicates: true })).count === 0) return;
  for (const recipient of to ?? (await recipientsOf(alert, tx))) {
    const message = await newMessage('alert_messages', queueOf(workspaceId, recipient), tx);
    await tx.alertMessage.createMany({ data: { ...recipient, ...message, alertId: id } });
  }
}
