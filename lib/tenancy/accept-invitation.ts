import { db, type Database } from '../platform/db/database';
import { RequestError } from '../platform/errors';
import { hashOfToken } from '../platform/ids';
import { audited } from './audited';
import type { Invitation } from './invite';
import { asUser, lockWorkspace, type User } from './memberships';
import { refuseIfOnHold } from './on-hold';
import type { Role } from './roles';

/** `isFromMail` if the token is the one that only the mail carried. */
export type OpenInvitation = Invitation & {
  workspaceId: string;
  workspaceName: string;
  inviter: string;
  isFromMail: boolean;
};

/** Undefined alike for one that is unknown, used, revoked or expired. */
export async function findInvitation(token: string): Promise<OpenInvitation | undefined> {
  const hash = hashOfToken(token);
  const row = await db().invitation.findFirst({
    where: { OR: [{ hash }, { mailedHash: hash }], expiresAt: { gt: new Date() } },
    include: { inviter: { include: { user: { select: { email: true } }, workspace: { select: { name: true } } } } },
  });
  if (!row) return undefined;
  const { id, email, role, expiresAt, workspaceId, inviter } = row;
  const names = { workspaceName: inviter.workspace.name, inviter: inviter.user.email };
  return { id, email, role: role as Role, expiresAt, workspaceId, ...names, isFromMail: row.mailedHash === hash };
}

/** The invitation, if the holder of this address may use it. */
export async function invitationFor(email: string, token: string): Promise<OpenInvitation> {
  const invitation = await findInvitation(token);
  if (!invitation) throw new RequestError(410, 'invitation_invalid');
  if (invitation.email && invitation.email !== email)
    throw new RequestError(403, 'invitation_for_another', { field: 'email', email: invitation.email });
  return invitation;
}

/** Uses the invitation up. A newcomer's account is made by `insertUser`, so that there is none unless they join. */
export async function acceptInvitation(
  user: User,
  token: string,
  insertUser?: (tx: Database) => Promise<void>,
): Promise<{ workspaceId: string }> {
  const { id, workspaceId, role, isFromMail } = await invitationFor(user.email, token);
  const tenant = asUser(user, workspaceId, role);
  await audited(tenant, 'member.join', user.userId, async (tx, note) => {
    await lockWorkspace(tenant, tx);
    refuseIfOnHold(await tx.membership.findFirst({ where: { workspaceId, invitations: { some: { id } } } }));
    if ((await tx.invitation.deleteMany({ where: { id } })).count === 0)
      throw new RequestError(410, 'invitation_invalid');
    await insertUser?.(tx);
    const data = { workspaceId, userId: user.userId, role };
    if ((await tx.membership.createMany({ data, skipDuplicates: true })).count === 0)
      throw new RequestError(409, 'already_member', { email: user.email });
    // Or a second one would let them back in after a removal.
    await tx.invitation.deleteMany({ where: { workspaceId, email: user.email } });
    await tx.removalNotice.deleteMany({ where: { workspaceId, userId: user.userId } });
    if (isFromMail)
      await tx.user.updateMany({ where: { id: user.userId, verifiedAt: null }, data: { verifiedAt: new Date() } });
    note({ name: user.email, role });
  });
  return { workspaceId };
}
