import { createHmac, timingSafeEqual } from 'node:crypto';
import { createServer } from 'node:http';

const { WEBHOOK_SECRET = '', HOST = '127.0.0.1', PORT = '4000' } = process.env;
const key = Buffer.from(WEBHOOK_SECRET.trim().replace(/^whsec_/, ''), 'base64');
if (key.length === 0) throw new Error("Set WEBHOOK_SECRET to the endpoint's secret.");

const MAX_BODY_BYTES = 10 * 1024 * 1024;
const handled = new Set(); // In production, a unique column in your database.

function isAuthentic(headers, body) {
  const { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signatures } = headers;
  // The header's time is fresh on every retry. The time in the body is not.
  if (!id || !signatures || !(Math.abs(Date.now() / 1000 - Number(timestamp)) <= 5 * 60)) return false;

  const digest = createHmac('sha256', key).update(`${id}.${timestamp}.`).update(body).digest('base64');
  const expected = Buffer.from(`v1,${digest}`);
  // There are two signatures while the secret is being rotated.
  return signatures.split(' ').some((signature) => {
    const given = Buffer.from(signature);
    return given.length === expected.length && timingSafeEqual(given, expected);
  });
}

async function receive(request) {
  const chunks = [];
  let size = 0;
  for await (const chunk of request) {
    if ((size += chunk.length) > MAX_BODY_BYTES) return 413;
    chunks.push(chunk);
  }
  const body = Buffer.concat(chunks);
  if (!isAuthentic(request.headers, body)) return 401;

  const id = request.headers['webhook-id'];
  if (!handled.has(id)) {
    console.log(`Handled ${id}: ${body.length} bytes`); // Your work goes here.
    handled.add(id);
  }
  return 200;
}

createServer(async (request, response) => {
  response.writeHead(await receive(request).catch(() => 500)).end();
}).listen(Number(PORT), HOST, () => console.log(`Listening on http://${HOST}:${PORT}`));
