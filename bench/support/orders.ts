import { randomUUID } from 'node:crypto';
import { signature } from '../../tests/support/omnibuy';

const PRODUCTS = ['Café de Huila 500 g', 'Taza de cerámica', 'Prensa francesa', 'Filtros x100', 'Molino manual'];

/** An order of about `size` bytes. Its id is random, as a provider's is, and its serial number finds it again. */
function orderBody(serial, size) {
  const items = [];
  for (let count = 0; count < Math.floor((size - 190) / 92); count++) {
    const sku = Math.random().toString(36).slice(2, 10);
    items.push({
      sku,
      name: PRODUCTS[count % PRODUCTS.length],
      quantity: 1 + (count % 3),
      unit_price_cents: 1000 + ((serial * 37 + count) % 9000),
    });
  }
  const data = { order_id: `ord_${Math.floor(serial / 4)}`, items, note: '' };
  const order = { serial, id: randomUUID(), type: 'order.created', timestamp: new Date().toISOString(), data };
  data.note = 'n'.repeat(Math.max(0, size - Buffer.byteLength(JSON.stringify(order))));
  return Buffer.from(JSON.stringify(order));
}

export function serialOf(body) {
  return parseInt(body.latin1Slice('{"serial":'.length, 24));
}

let nextSerial = 0;

/** A whole signed request for a target `{ url, secret, fanOut?, sign? }`, made before the clock starts. */
export function prepareOrder(target, size) {
  const serial = nextSerial++;
  const body = orderBody(serial, size);
  const { host, pathname } = new URL(target.url);
  const signed = target.sign?.(body) ?? { 'x-omnibuy-signature': signature(body, target.secret) };
  const headers = {
    host,
    'user-agent': 'OmniBuy-Webhooks/1.0',
    'content-type': 'application/json',
    ...signed,
    'content-length': body.length,
  };
  const head = `POST ${pathname} HTTP/1.1\r\n${Object.entries(headers)
    .map((pair) => `${pair.join(': ')}\r\n`)
    .join('')}\r\n`;
  const request = Buffer.concat([Buffer.from(head), body]);
  return {
    serial,
    request,
    body: request.subarray(head.length),
    fanOut: target.fanOut ?? 1,
    arrivals: 0,
    sentAt: 0,
    answeredAt: 0,
    arrivedAt: 0,
    status: 0,
  };
}
