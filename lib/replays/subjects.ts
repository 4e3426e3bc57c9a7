import { matchingDeliveries } from '../deliveries/delivery-filter';
import { matchingEvents } from '../events/event-filter';
import { Prisma, type Database } from '../platform/database';
import type { Stretch } from '../platform/sql';
import type { Tenant } from '../tenancy/tenant';
import type { ReplayRequest } from './replay';

/** The deliveries, or the ids of the events, that a replay is for. */
export function subjectsOf(tenant: Tenant, request: ReplayRequest, stretch: Stretch): Prisma.Sql {
  switch (request.action) {
    case 'retry': {
      const { status } = request.filter;
      const where = Prisma.sql`endpoint.deleted_at IS NULL AND status <> 'pending'`;
      return matchingDeliveries(tenant, request.filter, stretch, {
        statuses: status ? [status] : ['retrying', 'failed'],
        where,
      });
    }
    case 'recover': {
      const where = Prisma.sql`last_attempt_at <= ${new Date(request.recoveredAt)}::timestamp AND replay_id IS NULL`;
      return matchingDeliveries(tenant, request.filter, stretch, { statuses: ['retrying'], where });
    }
    case 'cancel':
      return matchingDeliveries(tenant, request.filter, stretch, { statuses: ['pending', 'retrying'] });
    case 'dismiss':
      return matchingDeliveries(tenant, request.filter, stretch, { statuses: ['failed'] });
    case 'release': {
      const isChosen = request.filter.status ?? request.filter.ids;
      return matchingEvents(tenant, request.filter, stretch, {
        routings: isChosen ? ['held', 'unrouted', 'skipped'] : ['held'],
      });
    }
    case 'discard':
      return matchingEvents(tenant, request.filter, stretch, { routings: ['held', 'unrouted'] });
    case 'send': {
      const where = Prisma.sql`NOT event.is_test
        AND event.source_id IN (SELECT source_id FROM subscriptions WHERE endpoint_id = ${request.endpointId})
        AND NOT EXISTS (SELECT FROM deliveries WHERE event_id = event.id AND endpoint_id = ${request.endpointId})`;
      return matchingEvents(tenant, request.filter, stretch, { routings: ['unrouted', 'skipped', 'routed'], where });
    }
  }
}

export async function countSubjects(tenant: Tenant, request: ReplayRequest, database: Database): Promise<number> {
  const [{ count }] = await database.$queryRaw<
    [{ count: number }]
  >`SELECT count(*)::int FROM (${subjectsOf(tenant, request, {})}) subject`;
  return count;
}
