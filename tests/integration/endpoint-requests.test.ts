import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PROVIDER_NAMES } from '@/lib/providers/providers';
import { addressOf, query } from '../support/database';
import { receiverForTest, useRelevo } from '../support/fixtures';
import { order, sendWebhook, signature } from '../support/omnibuy';

const context = useRelevo({ env: { RELEVO_MAX_SOURCES: '250', RELEVO_MAX_ENDPOINTS: '250' } });
const sql = async (text, values) => query(await addressOf(context.relevo.database), text, values);
const basic = (pair) => `Basic ${Buffer.from(pair).toString('base64')}`;

async function connect(url, fields = {}) {
  const source = await context.api.post('/sources', { name: 'Shop' });
  return { source, endpoint: await context.api.post('/endpoints', { url, sourceIds: [source.id], ...fields }) };
}

/** Unlike `fetch`, this changes neither the path nor the names of headers. */
async function sendAsIs(source, path = '', more = {}) {
  const body = order();
  const headers = { 'x-omnibuy-signature': signature(body, source.secret), ...more };
  const options = { method: 'POST', path: new URL(source.url).pathname + path, headers };
  const [response] = await once(request(source.url, options).end(body), 'response');
  return json(response);
}

/** For the rest of the test, the key reads what a viewer may. */
async function becomeViewer() {
  await sql('UPDATE api_keys SET is_read_only = true');
  onTestFinished(() => sql('UPDATE api_keys SET is_read_only = false'));
}

describe('the request that an endpoint gets', () => {
  test('has the headers of an ordinary client, and every name in its usual letter case', async () => {
    const receiver = await receiverForTest();
    const { source } = await connect(receiver.url, { headers: { 'X-Api-Key': 'hush', 'x-lower': 'hush' } });
    await sendWebhook(source);
    const [{ names, headers }] = await receiver.received(1);

    expect(names.sort()).toEqual([
      ...['Accept', 'Connection', 'Content-Length', 'Content-Type', 'Host', 'Relevo-Via', 'User-Agent', 'X-Api-Key'],
      ...['X-OmniBuy-Signature', 'webhook-id', 'webhook-signature', 'webhook-timestamp', 'x-lower'],
    ]);
    expect(headers.accept).toBe('*/*');
  });

  test("keeps the sender's spelling, but the provider's for a signature that a proxy respelled", async () => {
    const receiver = await receiverForTest();
    const { source } = await connect(receiver.url);
    const body = order();
    const headers = { 'X-Omnibuy-Signature': signature(body, source.secret), 'X-OmniBuy-SHOP': '12' };
    await once(request(source.url, { method: 'POST', headers }).end(body), 'response');
    const [{ names }] = await receiver.received(1);
    expect(names).toEqual(expect.arrayContaining(['X-OmniBuy-Signature', 'X-OmniBuy-SHOP']));
  });

  test('has a custom header once, as last typed, in place of a default', async () => {
    const receiver = await receiverForTest();
    const { source, endpoint } = await connect(receiver.url, { headers: { 'x-key': 'old', ACCEPT: 'text/plain' } });
    const changed = await context.api.post(`/endpoints/${endpoint.id}/set-header`, { name: 'X-KEY:', value: 'new' });
    await sendWebhook(source);
    const [{ names, headers }] = await receiver.received(1);

    expect(names.filter((name) => /^(x-key|accept)$/i.test(name)).sort()).toEqual(['ACCEPT', 'X-KEY']);
    expect(headers).toMatchObject({ 'x-key': 'new', accept: 'text/plain' });
    expect(changed).toMatchObject({ headerNames: ['accept', 'x-key'], headerSpellings: ['ACCEPT', 'X-KEY'] });
  });

  test('cannot be given a custom header that would be lost', async () => {
    const { api } = context;
    const { source, endpoint } = await connect('http://127.0.0.1/a', { headers: { 'Stripe-Signature': 'mine' } });
    const stripe = await api.post('/sources', { name: 'Payments', provider: 'stripe' });
    const path = `/endpoints/${endpoint.id}`;
    const headers = { 'X-OmniBuy-Signature': 'mine' };
    for (const [method, address, input, code] of [
      ['POST', '/endpoints', { url: endpoint.url, sourceIds: [source.id], headers }, 'header_signed'],
      ['PATCH', path, { headers }, 'header_signed'],
      ['PATCH', path, { sourceIds: [source.id, stripe.id] }, 'header_signed'],
      ['PATCH', path, { headers: { 'X-Key': 'a', 'x-key': 'b' } }, 'header_repeated'],
      ['POST', `${path}/set-header`, { name: 'x-omnibuy-signature:', value: 'a' }, 'header_signed'],
      ['POST', `${path}/set-header`, { name: 'stripe-signature', value: 'a', replace: false }, 'header_exists'],
    ])
      expect((await api.call(method, address, input)).body.error?.code, JSON.stringify(input)).toBe(code);
  });

  test('gets the sub-path and query only with forwardPath, and never above its own path', async () => {
    const { api } = context;
    const receiver = await receiverForTest();
    const { source, endpoint } = await connect(`${receiver.url}?key=1`);
    const arrivesAt = async (path) => {
      await api.deliveryOnce((await sendAsIs(source, path)).id, 'succeeded');
      return receiver.requests.at(-1).path;
    };

    expect(await arrivesAt('/orders?shop=12')).toBe('/hook?key=1');
    expect(await api.patch(`/endpoints/${endpoint.id}`, { forwardPath: true })).toMatchObject({ forwardPath: true });
    expect(await arrivesAt('/orders?shop=12')).toBe('/hook/orders?key=1&shop=12');
    expect(await arrivesAt('/../%2e%2e/..%2fadmin/x')).toBe('/hook/x?key=1');
    expect(await arrivesAt('')).toBe('/hook?key=1');
  });
});

describe('an attempt', () => {
  const HIDDEN = /signature|hmac|api-key|token/i;
  const asShown = ({ names, headers }) =>
    names.map((name) => {
      const secret = name === 'Authorization' ? 'Basic ***' : HIDDEN.test(name) && '***';
      return [name, secret || headers[name.toLowerCase()]];
    });

  test('shows the request that arrived, without secrets, whatever was changed since', async () => {
    const { api } = context;
    const receiver = await receiverForTest(500);
    const { source, endpoint } = await connect(`${receiver.url}/orders-v2/T0KEN9xyz?key=hush`, {
      headers: { 'X-Api-Key': 'hush' },
      auth: { type: 'basic', username: 'shop', password: 'hush' },
      forwardPath: true,
    });
    const event = await sendAsIs(source, '/paid?shop=12', { 'X-OmniBuy-SHOP': '12', 'X-OmniBuy-Token': 'hush' });
    const { id } = await api.deliveryOnce(event.id, 'retrying');
    receiver.answer = 200;
    await api.patch(`/endpoints/${endpoint.id}`, { url: receiver.url, headers: {}, auth: null, forwardPath: false });
    await api.post(`/sources/${source.id}/replace-url`);
    await api.post(`/deliveries/${id}/retry`);
    await api.deliveryOnce(event.id, 'succeeded');
    await api.delete(`/endpoints/${endpoint.id}`);

    const read = () => Promise.all(['?number=1', ''].map((query) => api.get(`/deliveries/${id}/attempt${query}`)));
    const attempts = await read();
    expect(attempts).toMatchObject([
      { response: 'Answered 500', request: { url: `${receiver.url}/orders-v2/***/paid?key=***&shop=12` } },
      { number: 2, request: { url: receiver.url, wasSent: true, body: String(receiver.requests[1].body) } },
    ]);
    expect(attempts.map(({ request }) => Object.entries(request.headers))).toEqual(receiver.requests.map(asShown));
    expect((await api.call('GET', `/deliveries/${id}/attempt?number=3`)).status).toBe(404);

    await becomeViewer();
    expect(JSON.stringify(await read())).not.toMatch(/hush|\/hook|shop=12|T0KEN/);
  });

  test.each(PROVIDER_NAMES)('shows the headers that arrived for an event of %s', async (provider) => {
    const { api } = context;
    const receiver = await receiverForTest();
    const hmac = provider === 'hmac' ? { timeHeader: 'x-sent-at', idHeader: 'x-id' } : undefined;
    const source = await api.post('/sources', { name: 'Shop', provider, hmac });
    const endpoint = await api.post('/endpoints', { url: receiver.url, sourceIds: [source.id] });
    for (const count of [1, 2]) {
      await api.post(`/endpoints/${endpoint.id}/test`);
      await expect.poll(() => api.all(`/deliveries?endpointId=${endpoint.id}&status=succeeded`)).toHaveLength(count);
    }
    const [{ id }] = await api.all(`/deliveries?endpointId=${endpoint.id}`);
    const { request } = await api.get(`/deliveries/${id}/attempt`);
    expect(Object.entries(request.headers)).toEqual(asShown(receiver.requests[1]));
    expect(await sql('SELECT id FROM request_settings WHERE endpoint_id = $1', [endpoint.id])).toHaveLength(1);
  });

  test('has its answer decoded, and only then scrubbed', async () => {
    const answers = [
      [{ 'content-encoding': 'gzip' }, gzipSync('Contraseña hush-hush')],
      [{ 'content-type': 'text/html; charset=ISO-8859-1' }, Buffer.from('Contraseña hush-hush', 'latin1')],
      [{ 'content-encoding': 'br' }, brotliCompressSync(Buffer.from('\uFEFFContraseña hush-hush', 'utf16le'))],
    ];
    const receiver = await receiverForTest();
    const { source } = await connect(receiver.url, { headers: { 'X-Api-Key': 'hush-hush' } });
    for (const [headers, body] of answers) {
      receiver.answer = (_, response) => void response.writeHead(200, headers).end(body);
      const { attempts } = await context.api.deliveryOnce((await sendWebhook(source)).id, 'succeeded');
      expect(attempts[0].response).toBe('Contraseña ***');
    }
  });
});

test('a redirect is a failure until the endpoint counts its status as delivered', async () => {
  const { api } = context;
  const receiver = await receiverForTest(302);
  const { source, endpoint } = await connect(receiver.url);
  const first = await api.deliveryOnce((await sendWebhook(source)).id, 'retrying');
  expect(first).toMatchObject({ lastError: 'redirect' });

  const change = (successStatuses) => api.call('PATCH', `/endpoints/${endpoint.id}`, { successStatuses });
  expect((await change([409, 302, 302])).body.successStatuses).toEqual([302, 409]);
  const { attempts } = await api.deliveryOnce((await sendWebhook(source)).id, 'succeeded');
  expect(attempts).toMatchObject([{ statusCode: 302, error: null }]);
  receiver.answer = 301;
  await api.deliveryOnce((await sendWebhook(source)).id, 'retrying');

  expect((await change([100])).status).toBe(422);
  expect((await change(null)).body.successStatuses).toEqual([]);
});

describe('Basic authentication', () => {
  test('in a URL is sent as a header, and is stored and shown nowhere', async () => {
    const { api } = context;
    const receiver = await receiverForTest();
    const { source, endpoint } = await connect(receiver.url.replace('//', '//shop:s%C3%A9same@100%@'));
    const { id } = await sendWebhook(source);
    const [{ headers, names }] = await receiver.received(1);

    expect([headers.authorization, names.includes('Authorization')]).toEqual([basic('shop:sésame@100%'), true]);
    expect(endpoint).toMatchObject({ url: receiver.url, auth: { type: 'basic' } });
    const curl = await api.post(`/events/${id}/curl`, { endpointId: endpoint.id });
    expect(curl.command).toContain('--user "$BASIC_AUTH"');
    const everywhere = JSON.stringify([
      endpoint,
      curl,
      await api.post(`/events/${id}/sign`, { endpointId: endpoint.id }),
      await api.get('/audit-log'),
      await sql('SELECT * FROM endpoints WHERE id = $1', [endpoint.id]),
    ]);
    for (const secret of ['sésame', 's%C3%A9same', headers.authorization.slice(6)])
      expect(everywhere).not.toContain(secret);
  });

  test('is set by `auth`, outlasts other changes, and is removed by null', async () => {
    const { api } = context;
    const receiver = await receiverForTest();
    const { source, endpoint } = await connect(receiver.url, {
      auth: { type: 'basic', username: 'a', password: ' b:' },
    });
    const sentAfter = async (changes) => {
      await api.patch(`/endpoints/${endpoint.id}`, changes);
      await api.deliveryOnce((await sendWebhook(source)).id, 'succeeded');
      return receiver.requests.at(-1).headers.authorization;
    };
    expect(await sentAfter({ url: `${receiver.url}/2` })).toBe(basic('a: b:'));
    expect(await sentAfter({ auth: null })).toBeUndefined();
  });

  test('cannot be given twice', async () => {
    const auth = { type: 'basic', username: 'a', password: 'b' };
    const { endpoint } = await connect('http://127.0.0.1:1/', { auth });
    const refusal = async (method, path, body) =>
      (await context.api.call(method, `/endpoints/${endpoint.id}${path}`, body)).body.error.code;

    expect(await refusal('POST', '/set-header', { name: 'authorization', value: 'x' })).toBe('auth_conflict');
    expect(await refusal('PATCH', '', { url: 'http://c:d@127.0.0.1:1/', auth })).toBe('auth_conflict');
    expect(await refusal('PATCH', '', { auth: { ...auth, username: 'a:b' } })).toBe('invalid_field');
  });

  test.each([
    ['auth', { type: 'basic', username: 'a', password: 'b' }],
    ['headers', { 'X-Api-Key': 'hush' }],
  ])('stored `%s` never follows the URL to another host', async (field, value) => {
    const { endpoint } = await connect('http://127.0.0.1:1/', { [field]: value });
    const move = (more) =>
      context.api.call('PATCH', `/endpoints/${endpoint.id}`, { url: 'http://127.0.0.2:1/', ...more });
    expect((await move()).body.error).toMatchObject({ message: expect.stringContaining('127.0.0.1') });
    expect((await move({ [field]: value })).status).toBe(200);
  });

  test("in an alert channel's URL is sent too", async () => {
    const receiver = await receiverForTest();
    const channel = await context.api.post('/alert-channels', { address: receiver.url.replace('//', '//ops:pw@') });
    onTestFinished(() => context.api.delete(`/alert-channels/${channel.id}`));
    await context.api.post(`/alert-channels/${channel.id}/test`);
    const [{ headers, names }] = await receiver.received(1);
    expect([headers.authorization, channel.label]).toEqual([basic('ops:pw'), `127.0.0.1:${receiver.port}`]);
    expect(names).toEqual(expect.arrayContaining(['Accept', 'Content-Type', 'User-Agent']));
  });
});

describe('secrets', () => {
  const PATH = '/services/T01/Xq7SlackToken9?code=Query5ecret';
  const KEY = 'Header/"5ecret"+value';
  const PARTS = /Xq7Slack|Query5ecret|5ecret|Passw0rd/;
  const settings = {
    headers: { 'X-Api-Key': KEY },
    auth: { type: 'basic', username: 'shop', password: 'Passw0rd' },
  };

  test('that the receiver echoes are not stored', async () => {
    const receiver = await receiverForTest(({ path, headers }, response) => {
      const echo = { path, headers, key: encodeURIComponent(KEY), password: 'Passw0rd', env: endpoint.secret };
      response.writeHead(302, { location: `/login?next=${encodeURIComponent(path)}` }).end(JSON.stringify(echo));
    });
    const { source, endpoint } = await connect(receiver.url + PATH, settings);
    await context.api.deliveryOnce((await sendWebhook(source)).id, 'retrying');

    const [row] = await sql('SELECT response, error_detail FROM attempts WHERE endpoint_id = $1', [endpoint.id]);
    const [{ headers }] = receiver.requests;
    const stored = row.response + row.error_detail;
    expect(stored).not.toMatch(PARTS);
    const signatures = [headers['webhook-signature'].slice(3), headers['x-omnibuy-signature'].slice(7)];
    for (const secret of [...signatures, headers.authorization.slice(6), endpoint.secret.slice(6)])
      expect(stored).not.toContain(secret);
    expect(JSON.parse(row.response).headers).toMatchObject({ 'x-api-key': '***', 'webhook-id': headers['webhook-id'] });
    expect(row.error_detail).toMatch(/^\/login\?next=/);
  });

  test("in an endpoint's path, or where it redirects to, are hidden from a viewer and a dump", async () => {
    const { api } = context;
    const receiver = await receiverForTest(
      (_, response) =>
        void response.writeHead(302, { location: 'https://next.test/Other5ecret' }).end('Moved to /Other5ecret'),
    );
    const { source, endpoint } = await connect(receiver.url + PATH);
    const delivery = await api.deliveryOnce((await sendWebhook(source)).id, 'retrying');
    expect(delivery).toMatchObject({ endpointUrl: receiver.url + PATH });
    expect(delivery.attempts[0].errorDetail).toBe('https://next.test/Other5ecret');
    expect((await api.get('/stats/attention')).failures).toContainEqual(
      expect.objectContaining({ endpointUrl: receiver.url + PATH }),
    );
    expect(await api.patch(`/endpoints/${endpoint.id}`, { name: 'Chat' })).toMatchObject({ url: receiver.url + PATH });
    expect(JSON.stringify(await sql('SELECT * FROM endpoints'))).not.toMatch(PARTS);

    await becomeViewer();
    expect((await api.get(`/endpoints/${endpoint.id}`)).url).toBe(`http://127.0.0.1:${receiver.port}/***`);
    for (const path of [
      ...['/endpoints', `/endpoints/${endpoint.id}/attempts`, '/deliveries', `/deliveries/${delivery.id}`],
      ...['/deliveries/export?format=csv', '/audit-log', '/alerts', '/stats/attention'],
    ]) {
      const answer = await api.get(path);
      expect(Buffer.isBuffer(answer) ? String(answer) : JSON.stringify(answer), path).not.toMatch(PARTS);
    }
  });

  test('in a forwarded query, a passed-on header or a redirect that counts as delivered are hidden from a viewer', async () => {
    const { api } = context;
    const echoing = await receiverForTest(
      ({ path, headers }, response) => void response.end(JSON.stringify([path, headers])),
    );
    const moving = await receiverForTest((_, response) => void response.writeHead(302).end('Moved to /Other5ecret'));
    const { source } = await connect(echoing.url, { forwardPath: true });
    await api.post('/endpoints', { url: moving.url, sourceIds: [source.id], successStatuses: [302] });
    const { id } = await sendWebhook({ ...source, url: `${source.url}/orders?key=Query5ecret` }, order(), {
      'x-omnibuy-token': 'Header5ecret',
    });
    await expect.poll(async () => (await api.get(`/events/${id}`)).status).toBe('delivered');

    await becomeViewer();
    const { data } = await api.get(`/deliveries?eventId=${id}`);
    const shown = JSON.stringify(await Promise.all(data.map((delivery) => api.get(`/deliveries/${delivery.id}`))));
    expect(shown).toContain('/orders?');
    expect(shown).not.toMatch(/5ecret/);
  });

  test("in a request's headers, as when an endpoint leads to another source, are hidden from a viewer", async () => {
    const source = await context.api.post('/sources', { name: 'Shop' });
    const credentials = { 'x-api-key': KEY, 'x-shop-token': KEY, 'cf-access-client-secret': KEY };
    const { id } = await sendWebhook(source, order(), { ...credentials, 'idempotency-key': 'k1' });
    expect((await context.api.get(`/events/${id}`)).headers).toMatchObject(credentials);

    await becomeViewer();
    const { headers } = await context.api.get(`/events/${id}`);
    expect(headers).toMatchObject({ 'x-api-key': '***', 'idempotency-key': 'k1' });
    expect(JSON.stringify(headers)).not.toMatch(PARTS);
  });

  test('in answers that were stored unscrubbed stay hidden, also once they have been replaced', async () => {
    const { api } = context;
    const receiver = await receiverForTest();
    const { source, endpoint } = await connect(receiver.url + PATH, settings);
    const { id } = await api.deliveryOnce((await sendWebhook(source)).id, 'succeeded');
    // As the migration finds an endpoint of the first release.
    await sql('UPDATE attempts SET response = $2 WHERE endpoint_id = $1', [endpoint.id, `Got ${KEY} at /hook${PATH}`]);
    await sql(`UPDATE endpoints SET unscrubbed_before = now() AT TIME ZONE 'UTC' WHERE id = $1`, [endpoint.id]);
    const answers = async () => [
      (await api.get(`/deliveries/${id}`)).attempts[0].response,
      (await api.get(`/endpoints/${endpoint.id}/attempts`)).data[0].response,
    ];
    expect(await answers()).toEqual(['Got *** at /***?***', 'Got *** at /***?***']);

    await api.patch(`/endpoints/${endpoint.id}`, { headers: {} });
    await becomeViewer();
    expect(await answers()).toEqual(['***', '***']);
  });

  test('that no key opens fail the attempt where the user sees it, and can be replaced', async () => {
    const { api } = context;
    const receiver = await receiverForTest();
    const { source, endpoint } = await connect(receiver.url);
    await sql(`UPDATE endpoints SET headers = 'damaged' WHERE id = $1`, [endpoint.id]);
    const { id, attempts } = await api.deliveryOnce((await sendWebhook(source)).id, 'retrying');
    expect([attempts, receiver.requests]).toMatchObject([[{ error: 'unreadable_secret', statusCode: null }], []]);

    expect((await api.call('GET', `/endpoints/${endpoint.id}`)).status).toBe(200);
    await api.patch(`/endpoints/${endpoint.id}`, { headers: {} });
    await api.post(`/deliveries/${id}/retry`);
    await receiver.received(1);
  });
});

test('neither /sign nor /curl signs an event that is held or discarded', async () => {
  const { api } = context;
  const { source, endpoint } = await connect('http://127.0.0.1:1/');
  await sendWebhook(source, order({ timestamp: '2020-01-01T00:00:00Z' }));
  const [{ id }] = await api.all(`/events?sourceId=${source.id}`);
  const refusals = () =>
    Promise.all(
      ['sign', 'curl'].map(
        async (call) => (await api.call('POST', `/events/${id}/${call}`, { endpointId: endpoint.id })).body.error?.code,
      ),
    );

  expect(await refusals()).toEqual(['event_held', 'event_held']);
  await api.post('/replays', { action: 'discard', filter: { status: 'held', sourceId: source.id } });
  await expect.poll(() => api.get(`/events/${id}`)).toMatchObject({ status: 'cancelled' });
  expect(await refusals()).toEqual(['event_discarded', 'event_discarded']);
  expect((await api.call('POST', `/events/${id}/curl`, {})).status).toBe(200);
});

test('a curl command for an endpoint has the path and the spelling of an attempt', async () => {
  const receiver = await receiverForTest();
  const { source, endpoint } = await connect(receiver.url, { forwardPath: true, headers: { 'X-Api-Key': 'hush' } });
  const { id } = await sendAsIs(source, '/orders?shop=12', { 'X-Note': 'a' });
  const command = async (input) => (await context.api.post(`/events/${id}/curl`, input)).command;

  const signed = await command({ endpointId: endpoint.id });
  for (const part of ['/hook/orders?shop=12', 'X-OmniBuy-Signature: ', 'X-Api-Key: ']) expect(signed).toContain(part);
  expect(await command({})).toMatch(/localhost:4000\/orders\?shop=12[^]*X-Note: a/);
});

describe('a loop through Relevo', () => {
  const hmacSource = () =>
    context.api.post('/sources', {
      name: 'Hop',
      provider: 'hmac',
      secret: 'one secret for every hop',
      hmac: { idHeader: 'webhook-id' },
    });
  const sources = (count) => Promise.all(Array.from({ length: count }, hmacSource));
  const link = (from, url) => context.api.post('/endpoints', { url, sourceIds: from.map(({ id }) => id) });
  const eventsOf = (source) => context.api.all(`/events?sourceId=${source.id}`);
  const failedAt = (source) => context.api.all(`/deliveries?sourceId=${source.id}&status=failed`);

  test('ends at once, and fails for good with its cause, however many endpoints point back', async () => {
    const source = await hmacSource();
    onTestFinished(() => context.api.delete(`/sources/${source.id}`));
    const endpoints = await Promise.all(Array.from({ length: 20 }, () => link([source], source.url)));
    const { eventId } = await context.api.post(`/endpoints/${endpoints[0].id}/test`);
    const { attempts } = await context.api.deliveryOnce(eventId, 'failed');
    expect(attempts).toMatchObject([{ error: 'loop', statusCode: 508 }]);

    const body = order();
    await sendWebhook(source, body, { 'x-signature': signature(body, source.secret).slice(7) });
    await expect.poll(() => failedAt(source)).toHaveLength(21);
    expect(await eventsOf(source)).toHaveLength(2);
  });

  test('of two sources ends, while the chain through them delivers', async () => {
    const receiver = await receiverForTest();
    const [first, second] = await sources(2);
    onTestFinished(() => context.api.delete(`/sources/${first.id}`));
    await Promise.all([link([second], receiver.url), link([second], first.url)]);
    await context.api.post(`/endpoints/${(await link([first], second.url)).id}/test`);

    const [{ headers }] = await receiver.received(1);
    await expect.poll(() => failedAt(second)).toMatchObject([{ lastError: 'loop' }]);
    expect([await eventsOf(first), await eventsOf(second)].map(({ length }) => length)).toEqual([1, 1]);
    expect(headers['relevo-via']).toMatch(/^[\w-]{16}, [\w-]{16}$/);
    expect(headers['relevo-origin']).toBe((await eventsOf(first))[0].id);
  });

  test('ends after four sources', async () => {
    const chain = await sources(5);
    const endpoints = await Promise.all(chain.slice(1).map(({ url }, index) => link([chain[index]], url)));
    await context.api.post(`/endpoints/${endpoints[0].id}/test`);
    await expect.poll(() => failedAt(chain[3])).toMatchObject([{ lastError: 'loop' }]);
    expect(await eventsOf(chain[4])).toEqual([]);
  });

  test("is not what a busy host's own 508 means", async () => {
    const { source } = await connect((await receiverForTest(508)).url);
    const delivery = await context.api.deliveryOnce((await sendWebhook(source)).id, 'retrying');
    expect(delivery.lastError).toBe('http_status');
  });
});
