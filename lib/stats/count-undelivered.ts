import { deliveryBacklog } from '../logs/delivery-backlog';
import { UNDELIVERED } from '../logs/delivery-filter';
import { countInSteps } from '../platform/db/count-in-steps';
import { Prisma } from '../platform/db/database';
import type { Tenant } from '../tenancy/tenant';

/** The deliveries that deleting this endpoint would cancel. */
export async function countUndelivered({ workspaceId }: Tenant, endpointId: string): Promise<number> {
  const endpoint = Prisma.sql`id = ${endpointId} AND workspace_id = ${workspaceId}`;
  let total = 0;
  for await (const { count } of countInSteps(deliveryBacklog(endpoint, UNDELIVERED))) total += count;
  return total;
}
