import { requestJobs } from '../queue/scheduler';
import type { Database } from '../platform/db/database';
import { audited } from '../tenancy/audited';
import { tellOfRemoval } from '../tenancy/removal-notices';
import type { Tenant } from '../tenancy/tenant';

/** Stops intake and delivery and shuts everyone out, as part of a larger change. `purgeWorkspaces` then removes the rows. */
export async function closeWorkspace(tenant: Tenant, tx: Database): Promise<void> {
  const { workspaceId } = tenant;
  const data = { deletedAt: new Date() };
  // First, because a new source or endpoint waits for this row.
  await tx.workspace.updateMany({ where: { id: workspaceId }, data });
  await tx.source.updateMany({ where: { workspaceId, deletedAt: null }, data });
  await tx.endpoint.updateMany({ where: { workspaceId, deletedAt: null }, data });
  await tx.apiKey.deleteMany({ where: { workspaceId } });
  const members = await tx.user.findMany({ where: { memberships: { some: { workspaceId } } } });
  await tx.membership.deleteMany({ where: { workspaceId } });
  await tellOfRemoval(tenant, 'deleted', members, tx);
}

export async function deleteWorkspace(tenant: Tenant): Promise<void> {
  await audited(tenant, 'workspace.delete', tenant.workspaceId, (tx) => closeWorkspace(tenant, tx));
  requestJobs();
}
