import { createHmac, randomUUID } from 'node:crypto';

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
