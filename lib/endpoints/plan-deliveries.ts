import type { Row } from '../platform/database';
import { storableKey } from '../platform/storable-text';
import { JsonBody } from '../providers/json-body';
import { skipOf, type Condition, type Skip } from './filter';

/** Where an event goes. Both records are by endpoint id, and absent when they would be empty. */
export type DeliveryPlan = {
  endpoints: Row.Endpoint[];
  orderKeys?: Record<string, string>;
  skips?: Record<string, Skip>;
};

export function readsBody({ conditions, orderingKey }: Pick<Row.Endpoint, 'conditions' | 'orderingKey'>): boolean {
  return orderingKey !== null || (conditions as unknown[]).length > 0;
}

export function withoutFilter(endpoint: Row.Endpoint): Row.Endpoint {
  return { ...endpoint, eventTypes: [], conditions: [] };
}

export function orderKeyAt(path: string, json: JsonBody): string | null {
  const key = json.mayCompare(path) && json.literalAt(path);
  return key ? storableKey(key) : null;
}

export function planDeliveries(
  candidates: Row.Endpoint[],
  type: string | null | undefined,
  body: Uint8Array,
): DeliveryPlan {
  let parsed: JsonBody | undefined;
  const json = (): JsonBody => (parsed ??= new JsonBody(body));
  const plan: DeliveryPlan = { endpoints: [] };
  for (const endpoint of candidates) {
    const skip = skipOf(
      { eventTypes: endpoint.eventTypes, conditions: endpoint.conditions as Condition[] },
      type,
      json,
    );
    if (skip) {
      (plan.skips ??= {})[endpoint.id] = skip;
      continue;
    }
    plan.endpoints.push(endpoint);
    const key = endpoint.orderingKey && orderKeyAt(endpoint.orderingKey, json());
    if (key) (plan.orderKeys ??= {})[endpoint.id] = key;
  }
  return plan;
}

export function routingOf({ endpoints, skips }: DeliveryPlan): 'routed' | 'skipped' | 'unrouted' {
  return endpoints.length > 0 ? 'routed' : skips ? 'skipped' : 'unrouted';
}
