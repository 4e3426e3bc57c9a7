import { createHmac, randomBytes } from 'node:crypto';
import type { Headers } from './provider';

const PREFIX = 'whsec_';

export function newStandardSecret(): string {
  return PREFIX + randomBytes(32).toString('base64');
}

/** Standard Webhooks headers, with one signature for each secret. */
export function standardHeaders(id: string, body: Buffer, secrets: string[], now: number): Headers {
  const timestamp = String(Math.floor(now / 1000));
  const signatures = secrets.map((secret) => {
    const key = Buffer.from(secret.slice(PREFIX.length), 'base64');
    return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.`).update(body).digest('base64')}`;
  });
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signatures.join(' ') };
}
