import { db, Prisma } from '../platform/db/database';
import { found } from '../platform/errors';
import { settings } from '../platform/settings';
import { allOf } from '../platform/db/sql';
import type { Tenant } from '../tenancy/tenant';
import { expectedAttempts } from './expected-attempts';
import { selectDeliveries, toDelivery, type Attempt, type DeliveryDetail, type DeliveryRow } from './delivery';
import { shownAnswers } from './shown-answers';
import { deliveryKey } from '../queue/delivery-id';

/** A delivery can be sent again without end, so only its latest attempts are read: fewer, the more deliveries there are. */
const ATTEMPTS = { inAll: 1000, leastEach: 10 };

/** An event's deliveries, each with its attempts, oldest first. */
export async function deliveriesOfEvent(
  tenant: Tenant,
  eventId: string,
  endpointId?: string,
): Promise<DeliveryDetail[]> {
  const rows = Prisma.sql`
    SELECT * FROM deliveries WHERE workspace_id = ${tenant.workspaceId} AND event_id = ${eventId}
      AND ${allOf(endpointId && Prisma.sql`endpoint_id = ${endpointId}`)}`;
  const deliveries = await db().$queryRaw<DeliveryRow[]>(selectDeliveries(rows));
  if (deliveries.length === 0) return [];
  const each = Math.max(ATTEMPTS.leastEach, Math.floor(ATTEMPTS.inAll / deliveries.length));
  const latest = deliveries.map(({ endpointId, attemptCount }) => ({
    endpointId,
    number: { gt: attemptCount - each },
  }));
  const isAll = deliveries.every(({ attemptCount }) => attemptCount <= each);
  const stored = await db().attempt.findMany({
    where: { eventId, endpointId, OR: isAll ? undefined : latest },
    orderBy: { number: 'asc' },
    omit: { eventId: true, settingsId: true },
  });
  const attempts = await shownAnswers(tenant, stored, (attempt) => ({ eventId, endpointId: attempt.endpointId }));

  return deliveries.map((delivery) => ({
    ...toDelivery(tenant, delivery),
    expectedAttempts: expectedAttempts(delivery, settings().RELEVO_RETRY_SCHEDULE, Date.now()),
    // An attempt recorded between the two reads is left out, so that status and attempts agree.
    attempts: attempts.flatMap(({ endpointId, ...attempt }) =>
      endpointId === delivery.endpointId && attempt.number <= delivery.attemptCount ? (attempt as Attempt) : [],
    ),
  }));
}

export async function getDelivery(tenant: Tenant, id: string): Promise<DeliveryDetail> {
  const { eventId, endpointId } = deliveryKey(id);
  return found((await deliveriesOfEvent(tenant, eventId, endpointId))[0], 'delivery');
}
