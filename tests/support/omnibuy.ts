import { createHmac, randomUUID } from 'node:crypto';
import { until } from './until';

export function signature(body, secret) {
  return `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
}

export function order(fields = {}) {
  return JSON.stringify({ id: randomUUID(), type: 'order.created', timestamp: new Date().toISOString(), ...fields });
}

/** Posts a body to a source as OmniBuy would. */
export async function sendWebhook({ url, secret }, body = order(), headers = {}) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'x-omnibuy-signature': signature(body, secret), ...headers },
    body,
  });
  return { status: response.status, headers: response.headers, ...(await response.json()) };
}

/** Repeats a request while it gets 503, as a provider does. A slow machine can outlast the relay's wait for its database. */
export function pastOutages(send) {
  return until(async () => [await send()].find(({ status }) => status !== 503));
}
