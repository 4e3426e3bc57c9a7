import { execFile } from 'node:child_process';
import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { Webhook } from 'standardwebhooks';
import { describe, expect, onTestFinished, test } from 'vitest';
import { curlCommand } from '@/lib/exports/curl-command';
import { receiverForTest, useRelevo } from '../support/fixtures';
import { order, sendWebhook, signature } from '../support/omnibuy';
import { fc } from '../support/property';

const context = useRelevo({ env: { RELEVO_RETRY_SCHEDULE: '1h,2h,3h' } });

describe.each(['sh', 'bash'])('a curl command run in %s', (shell) => {
  /** Runs it in an empty folder, where a body that escaped its quotes would leave a file. */
  async function run({ command, bodyFile }, body, env = {}) {
    const cwd = await mkdtemp(path.join(tmpdir(), 'relevo-curl-'));
    onTestFinished(() => rm(cwd, { recursive: true }));
    if (bodyFile) await writeFile(path.join(cwd, bodyFile), body);
    expect(command).toMatch(/^[\x20-\x7e\n]+$/);
    // Without SHLVL, a bash whose input is a socket reads its start-up files.
    await promisify(execFile)(shell, ['-c', command], { cwd, env: { PATH: process.env.PATH, SHLVL: '1', ...env } });
    expect(await readdir(cwd)).toEqual(bodyFile ? [bodyFile] : []);
  }

  test('sends any body and header byte for byte', async () => {
    const receiver = await receiverForTest();
    const hostile = `'; touch a; '"$(touch b)" \`touch c\` $HOME !! %s %n \\n \\c \\`;
    const bodies = [
      ...[
        '',
        '@file',
        '-v\n',
        hostile,
        `${hostile}\r\n\tñ€😀\n\n`,
        '\n1',
        'a\0b',
        'é'.repeat(8192),
        'x'.repeat(2 ** 20),
      ],
      ...fc.sample(fc.uint8Array({ min: 1, minLength: 200, maxLength: 400 }), 3),
    ].map((body) => Buffer.from(body));
    const headers = { "x-'$`!": hostile, 'x-bytes': `${hostile}\t\xe9\xff\x80.`, 'x-empty': '' };

    for (const body of bodies) {
      const url = `${receiver.url}/it's/[1-2]?a={b,c}&d=$HOME`;
      await run(curlCommand({ url, headers, body, secretHeaders: [], fileName: 'evt_1' }), body);
      const [request, ...others] = receiver.requests.splice(0);
      expect(request.body.equals(body)).toBe(true);
      expect(request).toMatchObject({ headers, path: "/hook/it's/[1-2]?a={b,c}&d=$HOME" });
      expect([request.headers['content-type'], others]).toEqual([undefined, []]);
    }
  });

  test('repeats an event as it arrived, or signed for an endpoint without showing its custom headers', async () => {
    const { api } = context;
    const receiver = await receiverForTest();
    const { source, endpoint } = await api.connect(receiver.url);
    await api.post(`/endpoints/${endpoint.id}/set-header`, { name: 'X-Api-Key', value: 'hush' });
    const body = order({ note: "Ñandú's $(touch a)" });
    const { id } = await sendWebhook(source, body, { 'x-note': "it's" });
    await receiver.received(1);

    await run(await api.post(`/events/${id}/curl`, { url: receiver.url }));
    const signed = await api.post(`/events/${id}/curl`, { endpointId: endpoint.id });
    expect(signed.command).not.toContain('hush');
    await run(signed, undefined, { HEADER_X_API_KEY: 'from the shell' });

    const [, asReceived, asAttempt] = receiver.requests;
    expect(String(asReceived.body)).toBe(body);
    expect(asReceived.headers).toMatchObject({
      'x-note': "it's",
      'x-omnibuy-signature': signature(body, source.secret),
    });
    expect(new Webhook(endpoint.secret).verify(asAttempt.body, asAttempt.headers)).toEqual(JSON.parse(body));
    expect(asAttempt.headers['x-api-key']).toBe('from the shell');
  });
});

test('one custom header is added, replaced or removed while the others stay', async () => {
  const { api } = context;
  const receiver = await receiverForTest();
  const { source, endpoint } = await api.connect(receiver.url);
  const change = (verb, input) => api.call('POST', `/endpoints/${endpoint.id}/${verb}-header`, input);
  await Promise.all(['a', 'b', 'c'].map((name) => change('set', { name, value: `first ${name}` })));
  await change('set', { name: ' B: ', value: 'second b' });
  expect((await change('set', { name: 'Host', value: 'x' })).body.error.code).toBe('header_reserved');
  expect((await change('remove', { name: 'C' })).body.headerNames.sort()).toEqual(['a', 'b']);

  await sendWebhook(source);
  const [{ headers }] = await receiver.received(1);
  expect([headers.a, headers.b, headers.c]).toEqual(['first a', 'second b', undefined]);
});

test('an endpoint tells its health and latest attempts, and a delivery the retries to come', async () => {
  const { api } = context;
  const receiver = await receiverForTest(({ body }) => (body.includes('note') ? 502 : 200));
  const { source, endpoint } = await api.connect(receiver.url);
  const health = () => api.get(`/endpoints/${endpoint.id}/health`);
  expect((await health()).lastDay).toEqual({ attempts: 0, successRate: null, averageMs: null, slowestMs: null });

  const bad = await api.deliveryOnce((await sendWebhook(source, order({ note: 'bad' }))).id, 'retrying');
  const next = Date.parse(bad.nextAttemptAt);
  expect(bad.expectedAttempts.map(({ retry, at }) => [retry, (Date.parse(at) - next) / 3_600_000])).toEqual([
    [1, 0],
    [2, 2],
    [3, 5],
  ]);
  const good = await api.deliveryOnce((await sendWebhook(source)).id, 'succeeded');
  expect(await health()).toMatchObject({
    lastDay: { attempts: 2, successRate: 0.5 },
    backlog: { pending: 0, retrying: 1, failed: 0, since: bad.receivedAt },
  });

  receiver.answer = 200;
  await api.post(`/deliveries/${bad.id}/retry`);
  expect((await api.deliveryOnce(bad.eventId, 'succeeded')).expectedAttempts).toEqual([]);
  const attempts = async (limit) => (await api.get(`/endpoints/${endpoint.id}/attempts?limit=${limit}`)).data;
  expect(await attempts(10)).toMatchObject([
    { eventId: bad.eventId, kind: 'manual', statusCode: 200 },
    { eventId: good.eventId, retry: 0, statusCode: 200 },
    { eventId: bad.eventId, retry: 0, statusCode: 502 },
  ]);
  expect(await attempts(1)).toMatchObject([{ kind: 'manual' }]);
});

test('a rule is suggested from recent events and tried on them, within a budget', async () => {
  const { api } = context;
  const { source } = await api.connect();
  const sourceIds = [source.id];
  await sendWebhook(source, order({ type: 'order.huge', notes: 'x'.repeat(2 ** 20) }));
  await sendWebhook(source, order({ type: 'customer.new' }));
  for (const total of [99, 100])
    await sendWebhook(source, order({ type: 'order.paid', data: { total, order_id: 7, items: [{ sku: 'A' }] } }));

  const { types, paths } = await api.post('/routing/suggestions', { sourceIds });
  expect(types).toEqual(['customer.new', 'order.huge', 'order.paid']);
  expect(paths).toEqual(expect.arrayContaining(['data.total', 'data.items[*].sku']));

  const condition = { path: 'data.total', operator: 'atLeast', value: 100 };
  const rule = { sourceIds, eventTypes: ['order.*'], conditions: [condition], orderingKey: 'data.order_id' };
  expect((await api.post('/routing/preview', rule)).events).toMatchObject([
    { outcome: 'taken', orderKey: '7' },
    { outcome: 'skipped', skip: { reason: 'condition', condition } },
    { outcome: 'skipped', skip: { reason: 'type' } },
    { outcome: 'unchecked' },
  ]);

  await Promise.all(Array.from({ length: 20 }, () => sendWebhook(source)));
  expect((await api.post('/routing/preview', { sourceIds })).events).toHaveLength(20);
});

test('null clears the types and the conditions, and leaving them out keeps them', async () => {
  const { api } = context;
  const { endpoint } = await api.connect((await receiverForTest()).url);
  const change = (input) => api.patch(`/endpoints/${endpoint.id}`, input);
  const rule = { eventTypes: ['order.*'], conditions: [{ path: 'a', operator: 'exists' }] };
  await change(rule);
  expect(await change({ name: 'Other' })).toMatchObject(rule);
  expect(await change({ eventTypes: null, conditions: null })).toMatchObject({ eventTypes: [], conditions: [] });
});
