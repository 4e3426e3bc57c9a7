import { createRequire } from 'node:module';
import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';
import { PROVIDER_NAMES } from '@/lib/providers/providers';
import { runRelevo } from '../support/command';
import { receiverForTest, useRelevo } from '../support/fixtures';
import { pastOutages } from '../support/omnibuy';
import { postTo, requestFrom, SENDERS } from '../support/senders';

const context = useRelevo();
const DAY = 86_400_000;
const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

async function connected(sender, given = { secret: sender.newSecret() }) {
  const { api } = context;
  const receiver = await receiverForTest();
  const source = await api.post('/sources', { name: 'Shop', ...sender.source, ...given });
  const endpoint = await api.post('/endpoints', { url: receiver.url, sourceIds: [source.id] });
  return {
    api,
    receiver,
    source,
    endpoint,
    send: async (event, secret = source.secret) => postTo(source, await requestFrom(sender, secret, event)),
    handlerAccepts: ({ body, headers }, secret = source.secret) => sender.accepts(body.toString(), headers, secret),
    kept: async (list) => (await api.get(`/${list}?sourceId=${source.id}`)).data,
  };
}

test('every provider takes part in this suite', () => {
  expect(new Set(Object.values(SENDERS).map(({ source }) => source.provider))).toEqual(new Set(PROVIDER_NAMES));
});

describe.each(Object.entries(SENDERS))('%s', (_, sender) => {
  test("an event reaches the provider's handler with its bytes and headers, and verifies with either secret", async () => {
    const { api, source, endpoint, receiver, handlerAccepts } = await connected(sender);
    const event = { id: 'first', type: 'order.paid', at: Date.now() };
    const request = await requestFrom(sender, source.secret, { ...event, headers: { 'x-forwarded-user': 'eve' } });
    expect(await handlerAccepts(request)).toBe(true);

    const { id } = await postTo(source, request);

    const [delivered] = await receiver.received(1);
    expect(await api.get(`/events/${id}`)).toMatchObject({
      externalId: expect.stringMatching(/^first/),
      type: event.type,
    });
    expect(delivered.body.toString()).toBe(request.body);
    expect(delivered.headers).toMatchObject(sender.headers(event));
    expect(delivered.headers).not.toHaveProperty('x-forwarded-user');
    expect(await handlerAccepts(delivered)).toBe(true);
    expect(await handlerAccepts(delivered, sender.newSecret())).toBe(false);
    expect(new Webhook(endpoint.secret).verify(delivered.body, delivered.headers)).toHaveProperty('total', 1);
  });

  test('a redelivery is a duplicate, and another event about the same order is not', async () => {
    const { send } = await connected(sender);
    const first = await send({ id: 'a' });

    expect(await send({ id: 'a', at: Date.now() + 5000 })).toMatchObject({
      status: 200,
      id: first.id,
      duplicate: true,
    });
    const second = await send({ id: 'b' });
    expect(second.status).toBe(200);
    expect(second.id).not.toBe(first.id);
  });

  test('a wrong secret, a changed body, junk and no signature are each rejected with their reason', async () => {
    const { source, send, kept } = await connected(sender);
    const good = await requestFrom(sender, source.secret);
    const junk = Object.entries(good.headers).map(([name, value]) => [name, /signature|hmac/.test(name) ? 'é' : value]);

    const answers = [
      await send({}, sender.newSecret()),
      await postTo(source, { ...good, body: `${good.body} ` }),
      await postTo(source, { ...good, headers: junk }),
      await postTo(source, { body: good.body }),
    ];

    expect(answers.map(({ status }) => status)).toEqual([401, 401, 401, 401]);
    const reasons = (await kept('rejections')).map(({ reason }) => reason.replace('signature_', ''));
    expect(reasons).toEqual(['missing', 'malformed', 'wrong', 'wrong']);
    expect(await kept('events')).toEqual([]);
  });

  test('a day-old request is held only if it says when it was sent, and goes out signed afresh', async () => {
    const { api, source, endpoint, receiver, send, kept, handlerAccepts } = await connected(sender);
    await api.post(`/endpoints/${endpoint.id}/pause`);

    const answer = await send({ at: Date.now() - DAY });

    expect(answer.error?.code).toBe(sender.isTimed ? 'stale_event' : undefined);
    const { secret } = await api.post(`/sources/${source.id}/rotate-secret`, { secret: sender.newSecret() });
    const [event] = await kept('events');
    if (sender.isTimed) await api.post(`/events/${event.id}/release`);
    await api.post(`/endpoints/${endpoint.id}/resume`);
    const [delivered] = await receiver.received(1);
    expect(await handlerAccepts(delivered, secret)).toBe(true);
    expect((await send({}, source.secret)).status).toBe(200);
  });

  test("a test event passes the provider's handler", async () => {
    const { api, endpoint, receiver, handlerAccepts } = await connected(sender, {});

    const { eventId } = await api.post(`/endpoints/${endpoint.id}/test`);

    const [delivered] = await receiver.received(1);
    expect(await handlerAccepts(delivered)).toBe(true);
    expect(delivered.body + JSON.stringify(delivered.headers)).toContain('"relevo.test"');
    expect((await api.get(`/events/${eventId}`)).type).toBe('relevo.test');
  });

  test('relevo send makes an event', async () => {
    const { source, kept } = await connected(sender);
    const { provider, hmac } = sender.source;
    const settings = hmac ? ['--hmac', hmac.preset ?? JSON.stringify(hmac)] : [];

    const args = ['--secret', source.secret, '--provider', provider, '--type', 'by.hand', ...settings];
    expect(await runRelevo(['send', source.url, ...args])).toMatchObject({ code: 0, stderr: '' });

    expect(await kept('events')).toMatchObject([{ type: sender.source.typePath ? null : 'by.hand' }]);
  });
});

test.each([
  ['Stripe', 'stripe-signature', (value) => value.replace(/t=\d+/, `t=${Math.floor(Date.now() / 1000)}`)],
  ['Slack', 'x-slack-request-timestamp', (value) => String(Number(value) + DAY / 1000)],
  ['Svix', 'svix-timestamp', (value) => String(Number(value) + DAY / 1000)],
  ['Standard Webhooks', 'webhook-id', () => 'another'],
])('an old %s request cannot be passed off as new by changing %s', async (name, header, change) => {
  const { source } = await connected(SENDERS[name]);
  const request = await requestFrom(SENDERS[name], source.secret, { at: Date.now() - DAY });
  request.headers[header] = change(request.headers[header]);
  expect((await postTo(source, request)).status).toBe(401);
});

test('while Stripe rolls a secret, either of its signatures is enough', async () => {
  const { source } = await connected(SENDERS.Stripe);
  const request = await requestFrom(SENDERS.Stripe, source.secret);
  const other = '0'.repeat(64);
  request.headers['stripe-signature'] =
    `${request.headers['stripe-signature'].replace(',', `,v1=${other},`)},v0=${other}`;
  expect((await postTo(source, request)).status).toBe(200);
});

test("Svix's library also verifies a delivery with the endpoint's secret", async () => {
  const { endpoint, receiver, send, handlerAccepts } = await connected(SENDERS.Svix);
  await send();
  expect(await handlerAccepts((await receiver.received(1))[0], endpoint.secret)).toBe(true);
});

describe('GitHub', () => {
  test('every example payload is relayed byte for byte', async () => {
    const { api, source, receiver, send, handlerAccepts } = await connected(SENDERS.GitHub);
    const events = createRequire(import.meta.url)('@octokit/webhooks-examples').flatMap(({ name, examples }) =>
      examples.map((example, index) => ({
        id: `${name}-${index}`,
        type: name,
        body: JSON.stringify(example, null, 2),
      })),
    );
    expect(events.length).toBeGreaterThan(300);

    await Promise.all(events.map((event) => send(event)));

    const requests = await receiver.received(events.length);
    for (const { id, type, body } of events) {
      const delivered = requests.find(({ headers }) => headers['x-github-delivery'] === id);
      expect(delivered.body.equals(Buffer.from(body))).toBe(true);
      expect(delivered.headers['x-github-event']).toBe(type);
      expect(await handlerAccepts(delivered)).toBe(true);
    }
    expect(await api.all(`/events?sourceId=${source.id}`)).toHaveLength(events.length);
  });

  test('a payload of its largest size is delivered, and one byte more is refused', async () => {
    const { source, receiver, send } = await connected(SENDERS.GitHub);
    const body = 'x'.repeat(25 * 2 ** 20);

    expect((await pastOutages(() => send({ id: 'largest', body }))).status).toBe(200);
    expect((await postTo(source, { body: `${body}x` })).error.message).toContain('26,214,400');

    expect((await receiver.received(1))[0].body.equals(Buffer.from(body))).toBe(true);
  });
});

describe('Slack', () => {
  const challenge = { body: JSON.stringify({ token: 't', challenge: 'abc', type: 'url_verification' }) };

  test('its challenge is answered before the secret is known, and afterwards only if signed with it', async () => {
    const { api, source, send, kept } = await connected(SENDERS.Slack, {});
    const secret = SENDERS.Slack.newSecret();
    expect(await send(challenge, secret)).toMatchObject({ status: 200, text: '{"challenge":"abc"}' });

    await api.patch(`/sources/${source.id}`, { secret });

    expect((await send(challenge, source.secret)).status).toBe(401);
    expect(await send(challenge, secret)).toMatchObject({ status: 200, challenge: 'abc' });
    expect(await postTo(source, { headers: FORM, body: 'ssl_check=1&token=t' })).toEqual({ status: 200, text: '' });
    expect([...(await kept('events')), ...(await kept('rejections'))]).toEqual([]);
  });

  test.each([
    ['slash_command', { command: '/stock', text: 'café & té', trigger_id: '1.2' }],
    ['view_submission', { payload: JSON.stringify({ type: 'view_submission', trigger_id: '1.2' }) }],
  ])('a form-encoded %s is relayed, and answered with nothing that Slack would show', async (type, fields) => {
    const { receiver, send, kept, handlerAccepts } = await connected(SENDERS.Slack);
    const body = String(new URLSearchParams(fields));

    expect(await send({ body, headers: FORM })).toEqual({ status: 200, text: '' });

    const [delivered] = await receiver.received(1);
    expect(delivered).toMatchObject({ body: Buffer.from(body), headers: FORM });
    expect(await handlerAccepts(delivered)).toBe(true);
    expect(await kept('events')).toMatchObject([{ type, externalId: '1.2' }]);
  });

  test('a retry that is the first to arrive is not marked as one', async () => {
    const { receiver, send } = await connected(SENDERS.Slack);
    await send({ headers: { 'x-slack-retry-num': '1' } });
    expect((await receiver.received(1))[0].headers).not.toHaveProperty('x-slack-retry-num');
  });
});

describe('WooCommerce', () => {
  test('its unsigned ping gets 200 and leaves nothing behind', async () => {
    const { source, kept } = await connected(SENDERS.WooCommerce);
    expect((await postTo(source, { headers: FORM, body: 'webhook_id=12' })).status).toBe(200);
    expect([...(await kept('events')), ...(await kept('rejections'))]).toEqual([]);
    expect((await postTo(source, { headers: FORM, body: 'webhook_id=12&order=1' })).status).toBe(401);
  });

  test('two orders of the same second, which share a delivery id, are both delivered', async () => {
    const { receiver, send } = await connected(SENDERS.WooCommerce);
    for (const body of ['{"id":1}', '{"id":2}']) await send({ id: 'same', body });
    expect(await receiver.received(2)).toHaveLength(2);
  });
});

describe('setting up a source', () => {
  test('what arrives before the issued secret is pasted becomes events afterwards', async () => {
    const { api, source, receiver, send } = await connected(SENDERS.Stripe, {});
    const secret = SENDERS.Stripe.newSecret();
    expect(source.awaitsSecret).toBe(true);
    expect((await send({}, secret)).status).toBe(401);

    expect((await api.patch(`/sources/${source.id}`, { secret: ` ${secret}\n` })).awaitsSecret).toBe(false);
    await api.post(`/sources/${source.id}/recheck-rejections`);

    expect(await receiver.received(1)).toHaveLength(1);
  });

  test.each([
    ['stripe', 'sk_test_123', 'starts with whsec_'],
    ['shopify', 'shpat_123', 'no access token'],
    ['slack', 'xoxb-123', 'Signing Secret'],
    ['standard-webhooks', 'whsec_not base64!', 'base64'],
  ])('%s refuses %s as a secret, wherever it is given', async (provider, secret, advice) => {
    const { api } = context;
    const { id } = await api.post('/sources', { name: 'Shop', provider });
    const error = { code: 'secret_form', message: expect.stringContaining(advice) };

    expect((await api.call('POST', '/sources', { name: 'Shop', provider, secret })).body).toEqual({ error });
    expect((await api.call('PATCH', `/sources/${id}`, { secret })).body).toEqual({ error });
    expect((await api.call('POST', `/sources/${id}/rotate-secret`, { secret })).body).toEqual({ error });
    expect((await api.call('POST', `/sources/${id}/rotate-secret`, {})).body.error.code).toBe('missing_field');
  });

  test.each([
    [{ provider: 'shopify', timePath: 'created_at' }, 'timePath does not apply'],
    [{ provider: 'github', hmac: { header: 'x-a' } }, 'hmac does not apply'],
    [{ provider: 'hmac', hmac: { header: 'Authorization' } }, 'hmac.header is not valid'],
    [{ provider: 'hmac', hmac: { idHeader: 'x id' } }, 'hmac.idHeader is not valid'],
    [{ provider: 'hmac', hmac: { algorithm: 'md5' } }, 'sha1, sha256'],
  ])('%j is refused', async (fields, advice) => {
    const { status, body } = await context.api.call('POST', '/sources', { name: 'Shop', ...fields });
    expect([status, body.error.message]).toEqual([422, expect.stringContaining(advice)]);
  });

  test('changing one HMAC setting keeps the others', async () => {
    const { api, source } = await connected(SENDERS.WooCommerce);
    const { hmac } = await api.patch(`/sources/${source.id}`, { hmac: { algorithm: 'sha512' } });
    expect(hmac).toEqual({ ...source.hmac, algorithm: 'sha512' });
  });
});
