import { z } from 'zod';
import { translatorFor } from '../i18n/translator';
import { queueMail } from '../outbox/queue-mail';
import { sendingStateOf, type SendingState } from '../outbox/sending-state';
import { db, type Database } from '../platform/db/database';
import { DAY, HOUR } from '../platform/duration';
import { found, RequestError } from '../platform/errors';
import { hashOfToken, newId, newToken } from '../platform/ids';
import { emailSchema, oneOf, parseInput } from '../platform/input';
import { isMailConfigured } from '../platform/mail';
import { takeAllowance } from '../platform/db/rate-limit';
import { settings } from '../platform/settings';
import { authorize } from './audited';
import { actingUserId, changeTeam } from './memberships';
import { hasRole, ROLES, type Role } from './roles';
import type { Tenant } from './tenant';
import { getWorkspace, refuseIfSuspended } from './workspace';

export const INVITATION_DAYS = 7;
/** Members and open invitations together. */
export const MOST_MEMBERS = 250;
/** So that nobody sends junk through Relevo's mail server. Past it, the inviter passes the link on. */
const MAILS = { limit: 50, windowMs: HOUR };

/** Without an address, the link lets in whoever opens it first. */
export const inviteInput = z.strictObject({ email: emailSchema.optional(), role: oneOf(ROLES) });

export type Invitation = { id: string; email: string | null; role: Role; expiresAt: Date };

const linkOf = (token: string): string => `${settings().RELEVO_URL}/invitations/${token}`;

/** The mail has a token of its own. Using it confirms the address, which the inviter must not be able to do. */
async function mailInvitation(
  tenant: Tenant,
  { id, email, locale }: { id: string; email: string; locale?: string },
  tx: Database,
): Promise<void> {
  const token = newToken();
  await tx.invitation.update({ where: { id }, data: { mailedHash: hashOfToken(token) } });
  const inviter = await tx.user.findUniqueOrThrow({ where: { id: actingUserId(tenant) } });
  const t = translatorFor((await tx.user.findUnique({ where: { email } }))?.locale ?? locale ?? inviter.locale);
  const { name } = await getWorkspace(tenant, tx);
  const values = { inviter: inviter.email, workspace: name, link: linkOf(token), days: INVITATION_DAYS };
  const mail = { to: email, subject: t('teams.mail.subject', values), text: t('teams.mail.text', values) };
  await queueMail(mail, { purpose: 'invitation', invitationId: id }, tx);
}

/**
 * The link is returned this once; only its hash is stored. It replaces an earlier one for the same address. `locale` is
 * that of the inviter's screen.
 */
export async function invite(
  tenant: Tenant,
  input: z.input<typeof inviteInput>,
  locale?: string,
): Promise<{ id: string; link: string; isMailQueued: boolean }> {
  authorize(tenant, 'invitation.create');
  const { email, role } = parseInput(inviteInput, input);
  const { workspaceId } = tenant;
  const id = newId('inv');
  const token = newToken();
  const isMailQueued =
    !!email && isMailConfigured() && (await takeAllowance(`invite:${actingUserId(tenant)}`, MAILS)).isAllowed;

  await changeTeam(tenant, 'invitation.create', id, async (tx, note) => {
    await refuseIfSuspended(tenant, tx);
    note({ role, ...(email && { name: email }) });
    if (email && (await tx.membership.findFirst({ where: { workspaceId, user: { email } } })))
      throw new RequestError(409, 'already_member', { field: 'email', email });
    await tx.invitation.deleteMany({
      where: { workspaceId, OR: [{ expiresAt: { lte: new Date() } }, ...(email ? [{ email }] : [])] },
    });
    const where = { workspaceId };
    if ((await tx.membership.count({ where })) + (await tx.invitation.count({ where })) >= MOST_MEMBERS)
      throw new RequestError(409, 'too_many_members', { limit: MOST_MEMBERS });
    const expiresAt = new Date(Date.now() + INVITATION_DAYS * DAY);
    await tx.invitation.create({
      data: { id, workspaceId, inviterId: actingUserId(tenant), email, role, hash: hashOfToken(token), expiresAt },
    });
    if (isMailQueued) await mailInvitation(tenant, { id, email, locale }, tx);
  });
  return { id, link: linkOf(token), isMailQueued };
}

/** Those that can still be used. Only owners see any. */
export async function listInvitations(tenant: Tenant): Promise<(Invitation & SendingState)[]> {
  if (!hasRole(tenant, 'owner')) return [];
  const rows = await db().invitation.findMany({
    where: { workspaceId: tenant.workspaceId, expiresAt: { gt: new Date() } },
    include: { mail: { select: { dueAt: true } } },
    orderBy: { id: 'desc' },
  });
  return rows.map(({ id, email, role, expiresAt, mail, ...last }) => ({
    ...{ id, email, role: role as Role, expiresAt },
    ...sendingStateOf(last, mail ? { _count: 1, _min: mail } : undefined),
  }));
}

export function revokeInvitation(tenant: Tenant, id: string): Promise<void> {
  return changeTeam(tenant, 'invitation.revoke', id, async (tx, note) => {
    const { email } = found(await tx.invitation.findFirst({ where: { id, workspaceId: tenant.workspaceId } }), 'other');
    if (email) note({ name: email });
    await tx.invitation.delete({ where: { id } });
  });
}
