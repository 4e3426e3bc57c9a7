import { db, type Database } from '../platform/database';
import { DAY, MINUTE } from '../platform/duration';
import { newToken } from '../platform/ids';
import type { Role } from '../tenancy/roles';
import type { Tenant } from '../tenancy/tenant';

export const SESSION_LIFETIME = 30 * DAY;

export type Viewer = { userId: string; email: string; workspaceName: string; tenant: Required<Tenant> };

export async function startSession(userId: string, tx: Database): Promise<string> {
  const id = newToken();
  await tx.session.createMany({ data: { id, userId, expiresAt: new Date(Date.now() + SESSION_LIFETIME) } });
  return id;
}

export async function userOfSession(id: string): Promise<string | undefined> {
  return (await db().session.findFirst({ where: { id, expiresAt: { gt: new Date() } } }))?.userId;
}

/** A session that began this recently is unlikely to be a stolen one. */
export function isRecent({ expiresAt }: { expiresAt: Date }): boolean {
  return expiresAt.getTime() - SESSION_LIFETIME > Date.now() - 10 * MINUTE;
}

export async function endSession(id: string): Promise<void> {
  await db().session.deleteMany({ where: { id } });
}

export async function viewerOfSession(id: string): Promise<Viewer | undefined> {
  const membership = await db().membership.findFirst({
    where: { user: { sessions: { some: { id, expiresAt: { gt: new Date() } } } } },
    orderBy: { createdAt: 'asc' },
    include: { user: { select: { email: true } }, workspace: { select: { name: true } } },
  });
  if (!membership) return undefined;
  const { userId, user, workspaceId, workspace } = membership;
  const actor = { type: 'user', id: userId, name: user.email } as const;
  const tenant = { workspaceId, role: membership.role as Role, actor };
  return { userId, email: user.email, workspaceName: workspace.name, tenant };
}
