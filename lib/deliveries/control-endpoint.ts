import type { Endpoint } from '../endpoints/endpoint';
import { changeEndpoint } from '../endpoints/update-endpoint';
import { Prisma } from '../platform/database';
import type { Tenant } from '../tenancy/tenant';
import { cancelDeliveries } from './cancel-deliveries';
import { wake } from './scheduler';

/** Its deliveries wait, and use up no retry. */
export function pauseEndpoint(tenant: Tenant, id: string): Promise<Endpoint> {
  return changeEndpoint(tenant, id, ({ pausedAt }) => ({ pausedAt: pausedAt ?? new Date() }));
}

export async function resumeEndpoint(tenant: Tenant, id: string): Promise<Endpoint> {
  const endpoint = await changeEndpoint(tenant, id, () => ({ pausedAt: null }));
  wake({ endpointId: id, workspaceId: tenant.workspaceId });
  return endpoint;
}

/** Cancels what it has not received. The row stays, so that the log can still name it. */
export async function deleteEndpoint(tenant: Tenant, id: string): Promise<void> {
  await changeEndpoint(tenant, id, async (_, tx) => {
    await tx.$executeRaw`SELECT FROM endpoints WHERE id = ${id} FOR NO KEY UPDATE`;
    await cancelDeliveries(Prisma.sql`endpoint_id = ${id}`, tx);
    await tx.$executeRaw`UPDATE deliveries SET due_at = NULL, extra_attempt = NULL WHERE endpoint_id = ${id} AND due_at IS NOT NULL`;
    return { deletedAt: new Date(), subscriptions: { deleteMany: {} } };
  });
}
