import { db } from '../platform/database';
import { Refusal } from '../platform/errors';
import { hashOfToken, newId, newToken } from '../platform/ids';
import { audited } from './audited';
import type { Tenant } from './tenant';

/** The key is returned this once. Only its hash is stored. It ends when the member `userId` leaves. */
export async function createApiKey(tenant: Tenant, name: string, userId: string): Promise<string> {
  const key = `rlv_${newToken()}`;
  const id = newId('key');
  await audited(tenant, 'key.create', id, (tx, note) => {
    note({ name });
    return tx.apiKey.create({
      data: { id, workspaceId: tenant.workspaceId, userId, name, hash: hashOfToken(key), hint: key.slice(-4) },
    });
  });
  return key;
}

export async function tenantOfApiKey(key: string): Promise<Tenant> {
  const row = await db().apiKey.findUnique({ where: { hash: hashOfToken(key) }, include: { holder: true } });
  if (!row) throw new Refusal(401, 'invalid_api_key');
  // Never an owner, so that a leaked key cannot let anyone in or delete the workspace.
  const role = row.holder?.role === 'viewer' ? 'viewer' : 'member';
  return { workspaceId: row.workspaceId, role, actor: { type: 'key', id: row.id, name: row.name } };
}
