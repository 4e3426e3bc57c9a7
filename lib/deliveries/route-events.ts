import { transaction, type Database } from '../platform/database';
import { loadRoute } from '../sources/route';
import type { Tenant } from '../tenancy/tenant';
import { wake } from './scheduler';
import { weightOf } from './slots';

type StoredEvent = { id: string; sourceId: string; size: number };

async function routeFromSource(
  { workspaceId }: Tenant,
  sourceId: string,
  events: StoredEvent[],
  only: string | undefined,
  tx: Database,
): Promise<string[]> {
  const route = (await loadRoute({ id: sourceId, workspaceId }, tx))!;
  const endpointIds = route.endpoints.map(({ id }) => id).filter((id) => !only || id === only);
  if (only && endpointIds.length === 0) return [];

  const now = new Date();
  const start = { workspaceId, status: 'pending', nextAttemptAt: now, dueAt: now };
  await tx.delivery.createMany({
    data: events.flatMap(({ id, size }) =>
      endpointIds.map((endpointId) => ({ ...start, eventId: id, endpointId, weight: weightOf(size) })),
    ),
    skipDuplicates: true,
  });
  await tx.event.updateMany({
    where: { id: { in: events.map(({ id }) => id) } },
    data: { routing: endpointIds.length > 0 ? 'routed' : 'unrouted', holdReason: null },
  });
  return endpointIds;
}

/**
 * Gives stored events their deliveries: to every endpoint of their source, or `only` to one of them. An endpoint that
 * already has an event does not get it again.
 */
export async function routeEvents(tenant: Tenant, events: StoredEvent[], only?: string): Promise<void> {
  const { workspaceId } = tenant;
  const sourceIds = [...new Set(events.map(({ sourceId }) => sourceId))];
  const endpointIds = await transaction(async (tx) => {
    // As in a commit, the lock keeps the sources' endpoints from changing meanwhile.
    await tx.$executeRaw`SELECT FROM sources WHERE id = ANY(${sourceIds}) ORDER BY id FOR SHARE`;
    const reached: string[] = [];
    for (const sourceId of sourceIds) {
      const ofSource = events.filter((event) => event.sourceId === sourceId);
      reached.push(...(await routeFromSource(tenant, sourceId, ofSource, only, tx)));
    }
    return reached;
  });
  for (const endpointId of new Set(endpointIds)) wake({ endpointId, workspaceId });
}
