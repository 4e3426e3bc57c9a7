import { matchingDeliveries } from '../logs/delivery-filter';
import { matchingEvents } from '../logs/event-filter';
import type { Scan } from '../logs/scan';
import { Prisma } from '../platform/db/database';
import type { Tenant } from '../tenancy/tenant';
import type { ReplayRequest } from './replay';

/** The deliveries or events that a replay is for. */
export function subjectsOf(tenant: Tenant, request: ReplayRequest): Scan {
  switch (request.action) {
    case 'retry': {
      const { status, ids } = request.filter;
      const where = Prisma.sql`owner.deleted_at IS NULL AND status <> 'pending' AND replay_id IS NULL`;
      // What someone gave up on is retried only when it is chosen.
      const usual = ids ? (['retrying', 'failed', 'cancelled'] as const) : (['retrying', 'failed'] as const);
      return matchingDeliveries(tenant, request.filter, { statuses: status ? [status] : usual, where });
    }
    case 'recover': {
      const where = Prisma.sql`last_attempt_at <= ${new Date(request.recoveredAt)}::timestamp AND replay_id IS NULL`;
      return matchingDeliveries(tenant, request.filter, { statuses: ['retrying'], where });
    }
    case 'cancel':
      return matchingDeliveries(tenant, request.filter, { statuses: ['pending', 'retrying'] });
    case 'dismiss':
      return matchingDeliveries(tenant, request.filter, { statuses: ['failed'] });
    case 'release':
    case 'discard': {
      const isChosen = request.filter.status ?? request.filter.ids;
      const usual = request.action === 'release' ? (['held'] as const) : (['held', 'unrouted'] as const);
      return matchingEvents(tenant, request.filter, { routings: isChosen ? ['held', 'unrouted', 'skipped'] : usual });
    }
    case 'send': {
      const { status, ids } = request.filter;
      const isChosen = Boolean(ids) || status === 'cancelled' || status === 'failed';
      const where = Prisma.sql`NOT event.is_test
        AND event.source_id = ANY(ARRAY(SELECT source_id FROM subscriptions WHERE endpoint_id = ${request.endpointId}))
        AND (SELECT ${isChosen} AND status IN ('failed', 'cancelled') AND replay_id IS NULL
          FROM deliveries WHERE event_id = event.id AND endpoint_id = ${request.endpointId}) IS NOT FALSE`;
      const usual = ['unrouted', 'skipped', 'routed'] as const;
      return matchingEvents(tenant, request.filter, { routings: isChosen ? [...usual, 'discarded'] : usual, where });
    }
  }
}
