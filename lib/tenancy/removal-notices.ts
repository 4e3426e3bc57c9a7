import { translatorFor } from '../i18n/translator';
import { queueMail } from '../outbox/queue-mail';
import { db, type Database, type Row } from '../platform/db/database';
import { DAY } from '../platform/duration';
import { newId } from '../platform/ids';
import { isMailConfigured } from '../platform/mail';
import type { Tenant } from './tenant';

const LIFETIME = 30 * DAY;
const MOST_SHOWN = 3;

export type Removal = 'removed' | 'deleted';
export type RemovalNotice = { id: string; removal: Removal; workspace: string; actor: string };

/** Tells members, on their next page and by mail, that another user has removed them or deleted the workspace. */
export async function tellOfRemoval(
  { workspaceId, actor }: Tenant,
  removal: Removal,
  members: Pick<Row.User, 'id' | 'email' | 'locale'>[],
  tx: Database,
): Promise<void> {
  if (actor.type !== 'user') return;
  const { name } = await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const notice = {
    workspaceId: removal === 'removed' ? workspaceId : null,
    workspaceName: name,
    actorName: actor.name,
    expiresAt: new Date(Date.now() + LIFETIME),
  };
  for (const { id: userId, email, locale } of members.filter(({ id }) => id !== actor.id)) {
    await tx.removalNotice.createMany({ data: { ...notice, id: newId('ntc'), userId } });
    if (!isMailConfigured()) continue;
    const t = translatorFor(locale);
    const values = { workspace: name, actor: actor.name };
    const mail = { to: email, subject: t(`teams.${removal}.title`, values), text: t(`teams.${removal}.text`, values) };
    await queueMail(mail, { purpose: removal, userId }, tx);
  }
}

/** The newest few. Dismissing them brings up the next. */
export async function listRemovalNotices(userId: string): Promise<RemovalNotice[]> {
  const rows = await db().removalNotice.findMany({ where: { userId }, orderBy: { id: 'desc' }, take: MOST_SHOWN });
  return rows.map(({ id, workspaceId, workspaceName, actorName }) => ({
    id,
    removal: workspaceId ? 'removed' : 'deleted',
    workspace: workspaceName,
    actor: actorName,
  }));
}

export async function dismissRemovalNotice(userId: string, id: string): Promise<void> {
  await db().removalNotice.deleteMany({ where: { id, userId } });
}
