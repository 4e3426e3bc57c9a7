import { createHmac, timingSafeEqual } from 'node:crypto';
import { JsonBody } from './json-body';
import type { Provider } from './provider';
import { readTime } from './read-time';

const SIGNATURE_HEADER = 'x-omnibuy-signature';

const digest = (body: Buffer, secret: string): Buffer => createHmac('sha256', secret).update(body).digest();

export const omnibuy: Provider = {
  ownHeaders: /^x-omnibuy-/,

  verify({ headers, body }, secret) {
    const header = headers[SIGNATURE_HEADER];
    if (!header) return 'signature_missing';
    const hex = /^\s*sha256=([0-9a-f]{64})\s*$/i.exec(header)?.[1];
    if (!hex) return 'signature_malformed';
    return timingSafeEqual(Buffer.from(hex, 'hex'), digest(body, secret)) ? 'valid' : 'signature_wrong';
  },

  read({ body }, { idPath, typePath, timePath }) {
    const json = new JsonBody(body);
    return {
      id: json.literalAt(idPath ?? 'id'),
      type: typePath ? json.stringAt(typePath) : (json.stringAt('type') ?? json.stringAt('event')),
      time: readTime(json.valueAt(timePath ?? 'timestamp')),
    };
  },

  sign: ({ body }, secret) => ({ [SIGNATURE_HEADER]: `sha256=${digest(body, secret).toString('hex')}` }),

  sample({ id, type, now }) {
    const order = { order_id: 'ord_sample', total_cents: 15990, currency: 'MXN' };
    const data = type.startsWith('order.') ? order : {};
    const body = Buffer.from(JSON.stringify({ id, type, timestamp: new Date(now).toISOString(), data }));
    return { headers: { 'content-type': 'application/json' }, body };
  },
};
