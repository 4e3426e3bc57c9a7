import { beforeAll, describe, expect, test } from 'vitest';
import { seedHistory } from '../../bench/support/history';
import { bodyContains } from '@/lib/logs/body-contains';
import { addressOf, query } from '../support/database';
import { receiverForTest, useRelevo } from '../support/fixtures';
import { order, sendWebhook } from '../support/omnibuy';
import { fc } from '../support/property';

// Bodies large enough that one search cannot read them all.
const HISTORY = { events: 3000, failed: 120, days: 20, bodySize: 30_000 };
const context = useRelevo({ env: { RELEVO_RETRY_SCHEDULE: '1h' } });
let api, endpoints;

const externalIds = (items) => items.map(({ externalId }) => externalId);
const finished = ({ id }) => expect.poll(async () => (await api.get(`/replays/${id}`)).status).toBe('done');

beforeAll(async () => {
  api = context.api;
  const connection = await api.connect('http://127.0.0.1/a', 'http://127.0.0.1/b');
  endpoints = connection.endpoints.map(({ id }) => id);
  for (const id of endpoints) await api.post(`/endpoints/${id}/pause`);
  const address = await addressOf(context.relevo.database);
  await seedHistory(address, {
    workspaceId: api.workspaceId,
    sourceId: connection.source.id,
    endpointIds: endpoints,
    ...HISTORY,
    bodySize: 0,
  });
  // The size is what a search is charged for.
  await query(address, `UPDATE events SET size = ${HISTORY.bodySize}`);
  await context.relevo.stop();
  await context.relevo.start();
});

describe('a long log', () => {
  test('a search says how far it got, and goes on from there to the oldest event', async () => {
    const first = await api.get('/events?q=ORDER-2-a');
    expect(first).toEqual({
      data: [],
      nextCursor: expect.any(String),
      searchedBackTo: expect.any(String),
      foundAhead: 0,
    });
    const [next] = (await api.get(`/events?limit=1&cursor=${first.nextCursor}`)).data;
    expect(next.receivedAt <= first.searchedBackTo).toBe(true);

    expect(await api.get(`/events?q=ORDER-2-a&cursor=${first.nextCursor}`)).toMatchObject({
      data: [{ externalId: 'shop_2' }],
      nextCursor: null,
      searchedBackTo: null,
    });
    expect(externalIds(await api.all('/deliveries?q=order-2-a'))).toEqual(['shop_2', 'shop_2']);
  });

  test('any id finds the oldest event at once, in any letter case', async () => {
    const [delivery] = (await api.get('/deliveries?q=SHOP_1&limit=2')).data;
    expect(delivery.externalId).toBe('shop_1');
    for (const id of [delivery.eventId, delivery.id.toUpperCase()]) {
      expect(await api.get(`/events?q=${id}`)).toMatchObject({ data: [{ id: delivery.eventId }], nextCursor: null });
    }
    expect((await api.get(`/deliveries?q=${delivery.id}`)).data).toEqual([delivery]);
    expect((await api.get(`/deliveries?q=${delivery.eventId}`)).data).toHaveLength(2);
    expect((await api.get(`/events?q=${delivery.eventId}&status=failed`)).data).toEqual([]);
  });

  test("the event that has a provider's id comes first, and then each that mentions it, once", async () => {
    expect(externalIds((await api.get('/events?q=shop_29&limit=1')).data)).toEqual(['shop_29']);
    const found = externalIds(await api.all('/events?q=shop_29'));
    expect([found.length, new Set(found).size]).toEqual([111, 111]);
  });

  test('a row that is shown ahead of the search is counted as such, and an export has it in its place', async () => {
    for (const [list, foundAhead] of [
      ['events', 1],
      ['deliveries', 2],
    ]) {
      const page = await api.get(`/${list}?q=shop_29&limit=250`);
      expect(page).toMatchObject({ foundAhead, nextCursor: expect.any(String) });
      expect(page.data.at(-1).externalId).toBe('shop_29');
    }
    expect(await api.get('/events?q=shop_2999')).toMatchObject({ data: [{}], foundAhead: 0 });
    const ids = String(await api.get('/events/export?q=shop_29')).match(/evt_\w+/g);
    expect([ids.length, ids]).toEqual([111, ids.toSorted().reverse()]);
  });

  test('a time that the database cannot hold is refused by name', async () => {
    for (const time of ['0000-01-01T00:00:00Z', '9999-12-31T23:00:00-05:00', '2027-01-04']) {
      const { status, body } = await api.call('GET', `/deliveries?attempt=failed&from=${time}`);
      expect([status, body.error.message]).toEqual([422, expect.stringMatching(/^from is not valid/)]);
    }
    expect((await api.get('/deliveries?attempt=failed&from=0001-01-01T00:00:00Z&limit=1')).data).toHaveLength(1);
  });

  test.each([
    ['/events?type=ORDER.PAID', 750],
    ['/events?type=never', 0],
    ['/events?statusCode=503&status=failed', 120],
    ['/events?status=delivered&type=order.paid', 720],
    ['/deliveries?type=order.paid&statusCode=503', 30],
    ['/deliveries?attempt=failed&status=succeeded', 235],
  ])('%s lists %i, each once', async (path, count) => {
    const ids = (await api.all(path)).map(({ id }) => id);
    expect(ids).toHaveLength(count);
    expect(ids).toEqual([...new Set(ids)].sort().reverse());
  });

  test('the charts add up to the log, also once their minutes are merged into hours', async () => {
    const address = await addressOf(context.relevo.database);
    const minutes = `SELECT count(*)::int FROM endpoint_counts WHERE at <> date_trunc('hour', at) AND at < $1`;
    await expect
      .poll(() => query(address, minutes, [new Date(Date.now() - 4 * 3_600_000).toISOString()]))
      .toEqual([{ count: 0 }]);

    const { total, buckets } = await api.get('/stats/traffic?period=month&timeZone=America/Bogota');
    expect(total).toMatchObject({
      received: 3000,
      delivered: 5880,
      failed: 120,
      retrying: 235 + 5 * 120,
      successRate: 5880 / 6835,
      slowestMs: 199,
    });
    const { from, to, received, delivered } = buckets[20];
    expect(from).toMatch(/T05:00:00/);
    expect(await api.all(`/events?from=${from}&to=${to}`)).toHaveLength(received);
    expect(await api.all(`/deliveries?attempt=succeeded&from=${from}&to=${to}`)).toHaveLength(delivered);
    expect((await api.get(`/stats/traffic?period=month&endpointId=${endpoints[0]}`)).total).toMatchObject({
      delivered: 3000,
      failed: 0,
    });
    expect((await api.call('GET', '/stats/traffic?timeZone=Mars')).status).toBe(422);
  });

  test('failures are grouped by endpoint and cause, with since when', async () => {
    const [{ receivedAt }] = (await api.get('/events?q=shop_2881&limit=1')).data;
    expect((await api.get('/stats/attention')).failures).toMatchObject([
      { endpointId: endpoints[1], error: 'http_status', statusCode: 503, failed: 120, retrying: 0, since: receivedAt },
    ]);
  });

  test('an export has every row, over many pages', async () => {
    const lines = String(await api.get('/deliveries/export?type=order.created'))
      .trimEnd()
      .split('\r\n');
    expect([lines.length, new Set(lines).size]).toEqual([3001, 3001]);
    const events = String(await api.get('/events/export?format=jsonl&status=failed'))
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(events.map(({ body }) => JSON.parse(body).id)).toEqual(externalIds(await api.all('/events?status=failed')));
  });

  test('a replay by search goes through all that a count had no time for', async () => {
    const request = { action: 'retry', filter: { status: 'succeeded', q: 'order-2-a' } };
    expect(await api.post('/replays/preview', request)).toEqual({ total: 0, isExact: false });
    const replay = await api.post('/replays', request);
    await expect.poll(async () => (await api.get(`/replays/${replay.id}`)).total).toBe(2);
    expect((await api.get('/deliveries?q=shop_2&limit=2')).data).toMatchObject(
      Array(2).fill({ extraAttemptQueued: true }),
    );
    await api.post(`/replays/${replay.id}/cancel`);
  });
});

test("the mentions of a provider's id are found in order, with 2,000 other events among them", async () => {
  const shop = await context.relevo.createAccount();
  const { source } = await shop.connect();
  for (const fields of [{ id: '777001' }, { id: 'paid', order: 777001 }]) await sendWebhook(source, order(fields));
  // Copies of the middle event without its mention, each with an id just after it.
  await query(
    await addressOf(context.relevo.database),
    `WITH copy AS (
      INSERT INTO events (id, workspace_id, source_id, external_id, routing, size, received_at)
      SELECT id || number, workspace_id, source_id, 'other' || number, routing, 1000, received_at
      FROM events, generate_series(1, 2000) number WHERE source_id = $1 AND external_id = 'paid' RETURNING id)
    INSERT INTO payloads (event_id, headers, body) SELECT id, '{}', '{}' FROM copy`,
    [source.id],
  );
  await sendWebhook(source, order({ id: 'shipped', order: 777001 }));
  for (const q of ['777001', '%23777001'])
    expect(externalIds((await shop.get(`/events?q=${q}`)).data)).toEqual(['shipped', 'paid', '777001']);
});

describe('text is found however a body writes it', () => {
  async function isFound(text, body) {
    const { text: condition, values } = bodyContains(text);
    const sql = `SELECT ${condition} AS "isFound" FROM (SELECT $${values.length + 1}::bytea AS body, NULL::bytea AS search_text) payload`;
    return (await query(await addressOf(context.relevo.database), sql, [...values, Buffer.from(body)]))[0].isFound;
  }

  test.each([
    ['INV/2026/0007', String.raw`"INV\/2026\/0007"`, true],
    ['INV\\/2026', String.raw`"INV\/2026\/0007"`, true],
    ['say “hi”', String.raw`"say \"hi\""`, true],
    ['"sku": "A1", "qty": 2', '{"sku":"A1",\n  "qty" :2}', true],
    ['two words', String.raw`"two\r\nwords"`, true],
    ['two words', 'twowords', false],
    ['jane@example.com', 'email=jane%40example.com', true],
    ['a.c', 'abc', false],
    ['JOSÉ', '"jose\u0301"', true],
    ['#48213', '{"number":48213}', true],
    ['#48213', '{"number":482130,"other":148213}', false],
    ['2026', String.raw`C:\2026`, true],
    ['303', 'é', false],
  ])('%s in %s: %s', async (text, body, expected) => expect(await isFound(text, body)).toBe(expected));

  test('with any characters, under any of the usual escapings', async () => {
    const asUnits = (text) => text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const asPhp = (text) =>
      JSON.stringify(text)
        .replaceAll('/', '\\/')
        .replace(/[^ -~]/g, asUnits);
    const escaping = fc.constantFrom(
      String,
      JSON.stringify,
      asPhp,
      (text) => asPhp(asPhp(text)),
      asUnits,
      encodeURIComponent,
    );
    const text = fc.string({
      unit: fc.constantFrom(...'aZ07 /\\"\'#@%+.*:,[]{}()|^$-ñß😀한'),
      minLength: 1,
      maxLength: 8,
    });
    const isFoundIn = async (wanted, before, escape) => isFound(wanted.trim(), escape(`${before}${wanted}.`));
    const visible = text.filter((wanted) => wanted.trim() !== '');
    await fc.assert(fc.asyncProperty(visible, text, escaping, isFoundIn), { numRuns: 100 });
  });
});

test('an export keeps the exact bytes, and gives a spreadsheet nothing to run or round', async () => {
  const { source } = await api.connect();
  const bodies = [
    Buffer.from('\uFEFF{"id":12345678901234567890,\r\n"a":"ñ"}'),
    Buffer.from([0xff, 0, 0xfe]),
    Buffer.from(order({ id: '=1+1', type: 'a,"b"' })),
  ];
  for (const body of bodies) await sendWebhook(source, body);
  await sendWebhook(source, '{"id":12345678901234567891}');

  const file = await api.call('GET', `/events/export?sourceId=${source.id}&format=JSONL`);
  const lines = String(file.body)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(file.headers.get('content-disposition')).toMatch(/^attachment; filename="relevo-events-[\d-]+\.jsonl"/);
  expect(
    lines
      .slice(1)
      .map(({ body, bodyEncoding }) => Buffer.from(body, bodyEncoding))
      .reverse(),
  ).toEqual(bodies);

  const csv = String(await api.get(`/events/export?sourceId=${source.id}`));
  expect(csv).toContain(`"'=1+1","a,""b"""`);
  expect(csv).toContain(`"'12345678901234567891"`);
  expect((await api.call('GET', '/events/export?format=xlsx')).status).toBe(422);
});

test('events that arrived before an endpoint are released apart from those that its filter passed over', async () => {
  const receiver = await receiverForTest();
  const { source } = await api.connect();
  await sendWebhook(source, order({ id: 'early' }));
  await api.post('/endpoints', { url: receiver.url, sourceIds: [source.id], eventTypes: ['order.*'] });
  await sendWebhook(source, order({ id: 'other', type: 'stock.low' }));

  expect(externalIds(await api.all(`/events?sourceId=${source.id}&isFilteredOut=true`))).toEqual(['other']);
  const replay = await api.post('/replays', {
    action: 'release',
    filter: { sourceId: source.id, status: 'unrouted', isFilteredOut: false },
  });
  await finished(replay);
  expect([replay.total, receiver.requests.length]).toEqual([1, 1]);
});

test('a selection is exported with names, which outlast a deletion', async () => {
  const receiver = await receiverForTest();
  const { source, endpoint } = await api.connect(receiver.url);
  const ids = [];
  for (const id of ['one', 'two', 'three']) ids.push((await sendWebhook(source, order({ id }))).id);
  await expect.poll(() => api.all(`/events?sourceId=${source.id}&status=delivered`)).toHaveLength(3);
  await api.call('DELETE', `/endpoints/${endpoint.id}`);
  await api.call('DELETE', `/sources/${source.id}`);

  const [, ...lines] = String(await api.get(`/events/export?ids=${ids[0]},${ids[2]}`))
    .trimEnd()
    .split('\r\n');
  const names = `"${source.name}","${receiver.url} (succeeded)"`;
  expect(lines.map((line) => [line.split(',')[2], line.slice(-names.length)])).toEqual([
    ['"three"', names],
    ['"one"', names],
  ]);
});

test('an action on a selection says what it did with each row', async () => {
  const { source } = await api.connect();
  for (const total of [1, 2]) await sendWebhook(source, order({ id: 'reused', total }));
  await fetch(source.url, { method: 'POST', body: 'junk' });
  const rejections = await api.all(`/rejections?sourceId=${source.id}`);
  const [signed, junk] = ['duplicate_differs', 'signature_missing'].map(
    (reason) => rejections.find((row) => row.reason === reason).id,
  );

  const ids = [signed, junk];
  const { eventIds, ...sent } = await api.post('/rejections/send', { ids });
  expect(sent).toEqual({ succeeded: [signed], failed: [], skipped: [junk] });
  expect(await api.post('/rejections/delete', { ids })).toEqual({ succeeded: [junk], failed: [], skipped: [signed] });
  expect(await api.post('/events/delete', { ids: eventIds })).toEqual({ succeeded: eventIds, failed: [], skipped: [] });
  expect(externalIds(await api.all(`/events?sourceId=${source.id}`))).toEqual(['reused']);
  expect((await api.call('POST', '/events/delete', { ids: [] })).status).toBe(422);
});
