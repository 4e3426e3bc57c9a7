import { z } from 'zod';
import { findEndpointRow } from '../endpoints/endpoint';
import type { EventDetail } from '../events/event';
import { getEvent } from '../events/get-event';
import { db } from '../platform/db/database';
import { RequestError } from '../platform/errors';
import { idSchema, parseInput } from '../platform/input';
import { audited, authorize } from '../tenancy/audited';
import type { AuditedAction } from '../tenancy/audited-actions';
import { checkRoomToSend } from '../tenancy/check-room';
import type { Tenant } from '../tenancy/tenant';
import { routeEvents, type RouteOptions } from './route-events';
import { wake } from '../queue/scheduler';

export const sendEventInput = z.strictObject({ endpointId: idSchema });

async function route(
  tenant: Tenant,
  action: AuditedAction,
  event: EventDetail,
  options: RouteOptions,
): Promise<EventDetail> {
  const { lanes } = await audited(tenant, action, event.id, async (tx) => {
    await checkRoomToSend(tenant, tx);
    return routeEvents(tenant, [event], options, tx);
  });
  for (const lane of lanes) wake(lane);
  return getEvent(tenant, event.id);
}

/** Sends a held, unrouted or skipped event to those of its source's endpoints that take it. Any other event is left as it is. */
export async function releaseEvent(tenant: Tenant, id: string): Promise<EventDetail> {
  authorize(tenant, 'event.release');
  const event = await getEvent(tenant, id);
  return ['held', 'unrouted', 'skipped'].includes(event.status) ? route(tenant, 'event.release', event, {}) : event;
}

/** Sends an event to one endpoint of its source that has not had it, whatever that endpoint's filter says. */
export async function sendEvent(
  tenant: Tenant,
  id: string,
  input: z.input<typeof sendEventInput>,
): Promise<EventDetail> {
  authorize(tenant, 'event.send');
  const { endpointId } = parseInput(sendEventInput, input);
  const event = await getEvent(tenant, id);
  const { subscriptions } = await findEndpointRow(tenant, endpointId, db());
  if (event.status === 'held') throw new RequestError(409, 'event_held');
  if (!subscriptions.some(({ sourceId }) => sourceId === event.sourceId)) throw new RequestError(409, 'not_subscribed');
  return route(tenant, 'event.send', event, { only: endpointId, ignoreFilters: true });
}
