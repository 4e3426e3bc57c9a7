import { hash } from 'node:crypto';
import { db } from '../platform/database';
import { Refusal } from '../platform/errors';
import { newId, newToken } from '../platform/ids';
import { audited } from './audited';
import type { Tenant } from './tenant';

// A key is random and long, so a fast hash is enough.
const hashOf = (key: string): string => hash('sha256', key);

/** The key is returned this once. Only its hash is stored. */
export async function createApiKey(tenant: Tenant, name: string): Promise<string> {
  const key = `rlv_${newToken()}`;
  const id = newId('key');
  await audited(tenant, 'key.create', id, (tx, note) => {
    note({ name });
    return tx.apiKey.create({
      data: { id, workspaceId: tenant.workspaceId, name, hash: hashOf(key), hint: key.slice(-4) },
    });
  });
  return key;
}

export async function tenantOfApiKey(key: string): Promise<Tenant> {
  const row = await db().apiKey.findUnique({ where: { hash: hashOf(key) } });
  if (!row) throw new Refusal(401, 'invalid_api_key');
  return { workspaceId: row.workspaceId, role: 'member', actor: { type: 'key', id: row.id, name: row.name } };
}
