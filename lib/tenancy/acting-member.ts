import type { Database, Row } from '../platform/db/database';
import { RequestError } from '../platform/errors';
import type { Tenant } from './tenant';

/** The member who acts, in person or through a key of theirs. The operator is none. */
export async function actingMember({ workspaceId, actor }: Tenant, tx: Database): Promise<Row.Membership | null> {
  if (actor.type === 'key')
    return tx.membership.findFirst({ where: { workspaceId, apiKeys: { some: { id: actor.id } } } });
  if (actor.type !== 'user') return null;
  const member = await tx.membership.findFirst({ where: { workspaceId, userId: actor.id } });
  if (!member) throw new RequestError(403, 'not_member');
  return member;
}

/** For the owners' own alerts, which an owner's key may change although no key has an owner's role. */
export async function requireOwnerOrTheirKey(tenant: Tenant, tx: Database): Promise<void> {
  if (((await actingMember(tenant, tx)) ?? tenant).role !== 'owner')
    throw new RequestError(403, tenant.actor.type === 'key' ? 'key_forbidden' : 'forbidden', { role: 'owner' });
}
