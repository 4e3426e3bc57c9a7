import { z } from 'zod';
import { db, type Row } from '../platform/db/database';
import { MINUTE } from '../platform/duration';
import { found, RequestError } from '../platform/errors';
import { hashOfToken, newId, newToken } from '../platform/ids';
import { lineOfText, oneOf, parseInput } from '../platform/input';
import { audited, requireRole } from './audited';
import { lockWorkspace } from './memberships';
import { refuseIfOnHold } from './on-hold';
import type { Tenant } from './tenant';

const MOST_KEYS = 50;

export const KEY_ACCESS = ['read', 'full'] as const;
const createApiKeyInput = z.strictObject({ name: lineOfText(100), access: oneOf(KEY_ACCESS) });

/** `access` is what the key can do now, which is less than it was made for while its member is a viewer. */
export type ApiKey = Pick<Row.ApiKey, 'id' | 'name' | 'hint' | 'userId' | 'lastUsedAt' | 'createdAt'> & {
  access: (typeof KEY_ACCESS)[number];
  isLimitedByRole: boolean;
  email: string | null;
};

const accessOf = ({ isReadOnly, holder }: Row.ApiKey & { holder: Row.Membership | null }): ApiKey['access'] =>
  isReadOnly || holder?.role === 'viewer' ? 'read' : 'full';

/** The key is returned this once. Only its hash is stored. It ends when the member `userId` leaves. */
export async function issueApiKey(
  tenant: Tenant,
  input: { name: string; access: string },
  userId: string,
): Promise<{ id: string; key: string }> {
  const { workspaceId } = tenant;
  const key = `rlv_${newToken()}`;
  const id = newId('key');
  await audited(tenant, 'key.create', id, async (tx, note) => {
    const { name, access } = parseInput(createApiKeyInput, input);
    await lockWorkspace(tenant, tx);
    if ((await tx.apiKey.count({ where: { workspaceId } })) >= MOST_KEYS)
      throw new RequestError(409, 'too_many_keys', { limit: MOST_KEYS });
    note({ name, access });
    await tx.apiKey.create({
      data: {
        id,
        workspaceId,
        userId,
        name,
        isReadOnly: access === 'read',
        hash: hashOfToken(key),
        hint: key.slice(-4),
      },
    });
  });
  return { id, key };
}

/** For a caller that needs only the key itself. */
export async function createApiKey(...request: Parameters<typeof issueApiKey>): Promise<string> {
  return (await issueApiKey(...request)).key;
}

const withHolder = { holder: { include: { user: { select: { email: true } } } } };

export async function listApiKeys({ workspaceId }: Tenant): Promise<ApiKey[]> {
  const rows = await db().apiKey.findMany({ where: { workspaceId }, orderBy: { id: 'desc' }, include: withHolder });
  return rows.map((row) => {
    const { id, name, hint, userId, lastUsedAt, createdAt, isReadOnly, holder } = row;
    const rights = { access: accessOf(row), isLimitedByRole: !isReadOnly && accessOf(row) === 'read' };
    return { id, name, hint, userId, lastUsedAt, createdAt, ...rights, email: holder?.user.email ?? null };
  });
}

/** Anyone may revoke their own, and an owner any. */
export function revokeApiKey(tenant: Tenant, id: string): Promise<void> {
  return audited(tenant, 'key.revoke', id, async (tx, note) => {
    const where = { id, workspaceId: tenant.workspaceId };
    const key = found(await tx.apiKey.findFirst({ where, include: withHolder }), 'other');
    if (tenant.actor.type !== 'user' || tenant.actor.id !== key.userId) requireRole(tenant, 'owner');
    note({ name: key.name, access: accessOf(key), ...(key.holder && { member: key.holder.user.email }) });
    await tx.apiKey.deleteMany({ where });
  });
}

export async function tenantOfApiKey(key: string): Promise<Tenant> {
  const row = await db().apiKey.findUnique({ where: { hash: hashOfToken(key) }, include: { holder: true } });
  if (!row) throw new RequestError(401, 'invalid_api_key');
  refuseIfOnHold(row.holder);
  const { id, name, workspaceId, lastUsedAt } = row;
  // To the minute, so that a busy key does not write with every call. Reading must work on a full disk too.
  if (!lastUsedAt || lastUsedAt.getTime() < Date.now() - MINUTE) {
    await db()
      .apiKey.updateMany({ where: { id }, data: { lastUsedAt: new Date() } })
      .catch(() => undefined);
  }
  // Never an owner, so that a leaked key cannot let anyone in or delete the workspace.
  const role = accessOf(row) === 'read' ? 'viewer' : 'member';
  return { workspaceId, role, actor: { type: 'key', id, name } };
}
