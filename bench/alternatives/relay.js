// What every alternative shares: Fastify in front, undici behind.
import { createHmac, timingSafeEqual } from 'node:crypto';
import Fastify from 'fastify';
import { Pool } from 'undici';

const { PORT, SECRET, ENDPOINT_URL } = process.env;
const endpoint = new URL(ENDPOINT_URL);
const pool = new Pool(endpoint.origin);

/** Verifies each webhook, and answers 200 once `accept` has resolved. */
export async function serve(accept) {
  const app = Fastify({ bodyLimit: 10 * 2 ** 20 });
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_, body, done) => done(null, body));
  app.post('/in', async ({ headers, body }, reply) => {
    const signature = headers['x-omnibuy-signature'] ?? '';
    const expected = `sha256=${createHmac('sha256', SECRET).update(body).digest('hex')}`;
    if (signature.length !== expected.length || !timingSafeEqual(Buffer.from(signature), Buffer.from(expected))) {
      return reply.code(401).send();
    }
    const text = body.toString();
    const { id } = JSON.parse(text);
    await accept({ id, signature, body: text });
    return { id };
  });
  await app.listen({ port: Number(PORT), host: '127.0.0.1' });
  console.error('ready');
}

export async function deliver({ signature, body }) {
  const headers = { 'content-type': 'application/json', 'x-omnibuy-signature': signature };
  const answer = await pool.request({ path: endpoint.pathname, method: 'POST', headers, body, headersTimeout: 10_000 });
  await answer.body.dump();
  if (answer.statusCode >= 300) throw new Error(`The endpoint answered ${answer.statusCode}`);
}
