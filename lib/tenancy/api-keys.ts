import { hash } from 'node:crypto';
import { db } from '../platform/database';
import { Refusal } from '../platform/errors';
import { newId, newToken } from '../platform/ids';
import type { Tenant } from './tenant';

// A key is random and long, so a fast hash is enough.
const hashOf = (key: string): string => hash('sha256', key);

/** The key is returned this once. Only its hash is stored. */
export async function createApiKey({ workspaceId }: Tenant, name: string): Promise<string> {
  const key = `rlv_${newToken()}`;
  await db().apiKey.create({ data: { id: newId('key'), workspaceId, name, hash: hashOf(key), hint: key.slice(-4) } });
  return key;
}

export async function tenantOfApiKey(key: string): Promise<Tenant> {
  const row = await db().apiKey.findUnique({ where: { hash: hashOf(key) }, select: { workspaceId: true } });
  if (!row) throw new Refusal(401, 'invalid_api_key');
  return row;
}
