import { deliveryBacklog } from '../logs/delivery-backlog';
import { countInSteps } from '../platform/db/count-in-steps';
import { Prisma } from '../platform/db/database';
import type { Tenant } from '../tenancy/tenant';

/** The workspace's failed deliveries. It reads no more of them than `most`. */
export async function countFailedUpTo({ workspaceId }: Tenant, most: number): Promise<number> {
  const backlog = deliveryBacklog(Prisma.sql`workspace_id = ${workspaceId}`, ['failed']);
  let total = 0;
  for await (const { count } of countInSteps(backlog, most)) if ((total += count) >= most) break;
  return total;
}
