import { causeOfThrow } from '../delivery/attempt';
import { sendInOrder, type Sending } from '../outbox/send-in-order';
import { lastResultOf } from '../outbox/sending-state';
import { db, Prisma } from '../platform/db/database';
import { log } from '../platform/log';
import { mailFailureOf } from '../platform/mail';
import { settings } from '../platform/settings';
import { afterAttempt } from '../queue/retry-policy';
import { tell, type Message, type Result } from './tell';

const WORKSPACE = Prisma.sql`(SELECT workspace_id FROM alerts WHERE id = message.alert_id)`;

async function record({ alert, channelId, userId }: Message, result: Result, isGivenUp: boolean): Promise<void> {
  const data = lastResultOf(result);
  if (channelId) await db().alertChannel.updateMany({ where: { id: channelId }, data });
  if (userId) await db().membership.updateMany({ where: { workspaceId: alert.workspaceId, userId }, data });
  if (isGivenUp) await db().alert.updateMany({ where: { id: alert.id }, data: { failedMessages: { increment: 1 } } });
}

async function send(id: string): Promise<Sending | undefined> {
  const message = await db().alertMessage.findUnique({
    where: { id },
    include: { alert: { include: { workspace: true } }, channel: true },
  });
  if (!message) return undefined;
  const result = await tell(message).catch((error: unknown): Result => {
    log().warn({ error, alertId: message.alertId }, 'Could not send an alert');
    return message.channel?.type === 'webhook' ? { error: causeOfThrow(error) } : mailFailureOf(error);
  });
  const attempt = { ...result, kind: 'scheduled', endedAt: Date.now() } as const;
  return {
    error: result.error,
    isFinal: result.isFinal,
    retryAt: (scheduledCount) =>
      afterAttempt(
        { status: 'pending', scheduledCount, nextAttemptAt: null },
        attempt,
        settings().RELEVO_RETRY_SCHEDULE,
      ).nextAttemptAt,
    record: (isGivenUp) => record(message, result, isGivenUp),
  };
}

/** Workspaces take turns. One on hold tells only the owner for whom it waits. Returns whether there may be more. */
export function sendAlerts(): Promise<boolean> {
  const isHeld = Prisma.sql`EXISTS (
    SELECT FROM memberships WHERE workspace_id = ${WORKSPACE} AND held_for <> coalesce(message.user_id, ''))`;
  return sendInOrder({ table: 'alert_messages', turn: WORKSPACE, isHeld, send });
}
