import { planDeliveries, readsBody, withoutFilter } from './plan-deliveries';
import { routingOf, type DeliveryPlan } from '../queue/delivery-plan';
import type { Database, Row } from '../platform/db/database';
import { messageOf } from '../payloads/message';
import { loadRoute } from '../sources/route';
import type { Tenant } from '../tenancy/tenant';
import type { Lane } from '../queue/claim';
import { addDeliveries, type AddedDelivery } from '../queue/add-deliveries';
import { lockEvents } from '../queue/locks';
import { weightOf } from '../queue/slots';
import { addUsage } from '../queue/usage';

type StoredEvent = { id: string; sourceId: string; type: string | null; size: number };

export type RouteOptions = {
  /** The one endpoint to consider, rather than all of the source's. */
  only?: string;
  ignoreFilters?: boolean;
  /** The deliveries then wait behind live traffic. */
  replayId?: string;
  /** Runs before anything is added, for the events that are still stored and have an endpoint to consider. */
  onceLocked?: (eventIds: string[]) => Promise<void>;
};

async function planFor(event: StoredEvent, endpoints: Row.Endpoint[], tx: Database): Promise<DeliveryPlan> {
  const payload = endpoints.some((endpoint) => readsBody(endpoint, event.type))
    ? await tx.payload.findUnique({ where: { eventId: event.id }, select: { headers: true, body: true } })
    : null;
  return planDeliveries(endpoints, event.type, messageOf(payload ?? { headers: '{}', body: null }));
}

/** `notAsked` names the other endpoints of its source. */
type Planned = StoredEvent & { plan: DeliveryPlan; notAsked: string[] };

/**
 * Retention removes a skipped event, so it counts as skipped only once every endpoint has passed it over. Returns how many
 * bytes the reasons add.
 */
async function recordRouting(planned: Planned[], tx: Database): Promise<number> {
  const rows = planned.map(({ id, plan, notAsked }) => {
    const routing = routingOf(plan);
    return {
      id,
      routing,
      skips: plan.skips,
      others: routing === 'skipped' && notAsked.length > 0 ? notAsked : undefined,
    };
  });
  const [{ bytes }] = await tx.$queryRaw<[{ bytes: number }]>`
    WITH planned AS (
      SELECT * FROM jsonb_to_recordset(${JSON.stringify(rows)}::jsonb) AS planned (id text, routing text, skips jsonb, others text[])
    ), merged AS (
      SELECT id, all_skips, octet_length(all_skips::text) - coalesce(octet_length(before::text), 0) AS growth FROM planned,
        LATERAL (SELECT skips AS before, coalesce(skips, '{}') || planned.skips AS all_skips FROM payloads WHERE event_id = id LIMIT 1) payload
      WHERE planned.skips IS NOT NULL
    ), explained AS (
      UPDATE payloads SET skips = all_skips, extra_bytes = extra_bytes + growth FROM merged WHERE event_id = id
    ), routed AS (
      UPDATE events SET routing = planned.routing, routing_before = events.routing FROM planned
      WHERE events.id = planned.id AND events.routing <> 'routed'
        AND (others IS NULL OR (SELECT skips ?& others FROM payloads WHERE event_id = planned.id)))
    SELECT coalesce(sum(growth), 0)::int AS bytes FROM merged`;
  return bytes;
}

/**
 * Gives stored events their deliveries, in the order given. An endpoint that already has an event does not get it again.
 * Returns the new deliveries, and the lanes to wake once the transaction has committed.
 */
export async function routeEvents(
  { workspaceId }: Tenant,
  events: StoredEvent[],
  { only, ignoreFilters, replayId, onceLocked }: RouteOptions,
  tx: Database,
): Promise<{ added: AddedDelivery[]; lanes: Lane[] }> {
  const candidates = new Map<string, { asked: Row.Endpoint[]; notAsked: string[] }>();
  for (const id of [...new Set(events.map(({ sourceId }) => sourceId))].sort()) {
    // As in a commit, the lock keeps the source's endpoints from changing meanwhile.
    await tx.$executeRaw`SELECT FROM sources WHERE id = ${id} FOR SHARE`;
    const { endpoints } = (await loadRoute({ id, workspaceId }, tx))!;
    const asked = endpoints.filter(({ id }) => !only || id === only);
    const notAsked = endpoints.filter((endpoint) => !asked.includes(endpoint)).map(({ id }) => id);
    if (!only || asked.length > 0)
      candidates.set(id, { asked: ignoreFilters ? asked.map(withoutFilter) : asked, notAsked });
  }
  const stillStored = new Set(
    await lockEvents(
      events.map(({ id }) => id),
      tx,
    ),
  );

  const planned: Planned[] = [];
  for (const event of events) {
    const endpoints = candidates.get(event.sourceId);
    if (!endpoints || !stillStored.has(event.id)) continue;
    planned.push({ ...event, plan: await planFor(event, endpoints.asked, tx), notAsked: endpoints.notAsked });
  }
  await onceLocked?.(planned.map(({ id }) => id));
  const deliveries = planned.flatMap(({ id, size, plan }) =>
    plan.endpoints.map((endpoint) => ({
      event: id,
      endpoint: endpoint.id,
      weight: weightOf(size),
      key: plan.orderKeys?.[endpoint.id],
      failure: plan.failures?.[endpoint.id],
    })),
  );
  const { added, bytes } = await addDeliveries(deliveries, { workspaceId, replayId }, tx);
  await addUsage([{ workspace: workspaceId, bytes: bytes + (await recordRouting(planned, tx)) }], tx);
  const endpointIds = [...new Set(deliveries.map(({ endpoint }) => endpoint))];
  return { added, lanes: endpointIds.map((endpointId) => ({ endpointId, workspaceId })) };
}
