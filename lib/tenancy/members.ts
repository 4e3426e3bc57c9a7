import { z } from 'zod';
import { db, type Database, type Row } from '../platform/db/database';
import { found, RequestError } from '../platform/errors';
import { oneOf, parseInput } from '../platform/input';
import { pageInput, toPage, type Page } from '../platform/paging';
import { belongingsOf } from './belongings';
import { changes } from './changes';
import { actingUserId, changeTeam } from './memberships';
import { tellOfRemoval } from './removal-notices';
import { ROLES, type Role } from './roles';
import type { Tenant } from './tenant';

export const memberSchema = z.object({
  id: z.string().describe("The user's id."),
  email: z.string(),
  role: z.enum(ROLES),
  joinedAt: z.date(),
});
export type Member = z.output<typeof memberSchema>;

export const listMembersInput = z.strictObject(pageInput);
export const changeRoleInput = z.strictObject({ role: oneOf(ROLES) });

const withEmail = { user: { select: { email: true } } };

export async function listMembers(
  { workspaceId }: Tenant,
  input: z.input<typeof listMembersInput> = {},
): Promise<Page<Member>> {
  const { limit, cursor } = parseInput(listMembersInput, input);
  const rows = await db().membership.findMany({
    where: { workspaceId, userId: { lt: cursor } },
    orderBy: { userId: 'desc' },
    take: limit + 1,
    include: withEmail,
  });
  return toPage(
    rows.map((row) => ({ id: row.userId, email: row.user.email, role: row.role as Role, joinedAt: row.createdAt })),
    limit,
  );
}

export async function findMember(
  { workspaceId }: Tenant,
  userId: string,
  tx: Database,
): Promise<Row.Membership & { user: Row.User }> {
  return found(await tx.membership.findFirst({ where: { workspaceId, userId }, include: { user: true } }), 'other');
}

async function requireAnOwner({ workspaceId }: Tenant, tx: Database): Promise<void> {
  if ((await tx.membership.count({ where: { workspaceId, role: 'owner' } })) === 0)
    throw new RequestError(409, 'last_owner');
}

export async function changeRole(
  tenant: Tenant,
  userId: string,
  input: z.input<typeof changeRoleInput>,
): Promise<void> {
  const { workspaceId } = tenant;
  await changeTeam(tenant, 'member.changeRole', userId, async (tx, note) => {
    const { role } = parseInput(changeRoleInput, input);
    const before = await findMember(tenant, userId, tx);
    note({ name: before.user.email, role, ...changes(before, { role }) });
    await tx.membership.updateMany({ where: { workspaceId, userId }, data: { role } });
    // Or they could invite themselves back to the role they lost.
    if (role !== 'owner') await tx.invitation.deleteMany({ where: { workspaceId, inviterId: userId } });
    await requireAnOwner(tenant, tx);
  });
}

/** Their API keys, alert channels and open invitations go too, by their foreign keys. */
function endMembership(tenant: Tenant, action: 'member.remove' | 'member.leave', userId: string): Promise<void> {
  return changeTeam(tenant, action, userId, async (tx, note) => {
    const { user, role } = await findMember(tenant, userId, tx);
    note({ name: user.email, role });
    for (const [kind, names] of Object.entries((await belongingsOf(tenant, userId, tx))[userId]!))
      if (names.length > 0) note({ [kind]: names.join(', ') });
    await tx.membership.deleteMany({ where: { workspaceId: tenant.workspaceId, userId } });
    await requireAnOwner(tenant, tx);
    await tellOfRemoval(tenant, 'removed', [user], tx);
  });
}

export function removeMember(tenant: Tenant, userId: string): Promise<void> {
  return endMembership(tenant, 'member.remove', userId);
}

export async function leaveWorkspace(tenant: Tenant): Promise<void> {
  await endMembership(tenant, 'member.leave', actingUserId(tenant));
}
