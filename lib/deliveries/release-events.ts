import { z } from 'zod';
import { findEndpointRow } from '../endpoints/endpoint';
import type { EventDetail } from '../events/event';
import { getEvent } from '../events/get-event';
import { db } from '../platform/database';
import { Refusal } from '../platform/errors';
import { idSchema, parseInput } from '../platform/input';
import type { Tenant } from '../tenancy/tenant';
import { routeEvents } from './route-events';

/** Sends a held or unrouted event to its source's endpoints. Any other event is left as it is. */
export async function releaseEvent(tenant: Tenant, id: string): Promise<EventDetail> {
  const event = await getEvent(tenant, id);
  if (event.status === 'held' || event.status === 'unrouted') await routeEvents(tenant, [event]);
  return getEvent(tenant, id);
}

export const sendEventInput = z.strictObject({ endpointId: idSchema });

/** Sends an event to one endpoint of its source that has not had it. */
export async function sendEvent(
  tenant: Tenant,
  id: string,
  input: z.input<typeof sendEventInput>,
): Promise<EventDetail> {
  const { endpointId } = parseInput(sendEventInput, input);
  const event = await getEvent(tenant, id);
  const { subscriptions } = await findEndpointRow(tenant, endpointId, db());
  if (event.status === 'held') throw new Refusal(409, 'event_held');
  if (!subscriptions.some(({ sourceId }) => sourceId === event.sourceId)) throw new Refusal(409, 'not_subscribed');
  await routeEvents(tenant, [event], endpointId);
  return getEvent(tenant, id);
}

/** Releases all held events, or sends on all unrouted ones, oldest first. Returns how many there were. */
export async function releaseEvents(
  tenant: Tenant,
  filter: { status: 'held' | 'unrouted'; sourceId?: string },
): Promise<number> {
  const sources = await db().source.findMany({
    where: { workspaceId: tenant.workspaceId, id: filter.sourceId },
    select: { id: true },
  });
  let count = 0;
  for (const source of sources) {
    for (let after = ''; ;) {
      const where = { sourceId: source.id, routing: filter.status, id: { gt: after } };
      const events = await db().event.findMany({ where, orderBy: { id: 'asc' }, take: 250 });
      if (events.length === 0) break;
      await routeEvents(tenant, events);
      count += events.length;
      after = events.at(-1)!.id;
    }
  }
  return count;
}
