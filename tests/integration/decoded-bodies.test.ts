import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { addressOf, query } from '../support/database';
import { receiverForTest, useRelevo } from '../support/fixtures';
import { sendWebhook } from '../support/omnibuy';

const context = useRelevo();
const FORM = { 'content-type': 'application/x-www-form-urlencoded' };
const GZIP = { 'content-encoding': 'gzip' };
const OPENED = [{ path: 'action', operator: 'equals', value: 'opened' }];
let api;
beforeAll(() => void (api = context.api));

async function connect(rule) {
  const receiver = await receiverForTest();
  const { source, endpoints } = await api.connect(receiver.url);
  await api.patch(`/endpoints/${endpoints[0].id}`, rule);
  return { source, receiver, send: async (body, headers?) => (await sendWebhook(source, body, headers)).id };
}

const found = async (path) => (await api.all(path)).map(({ externalId }) => externalId).sort();

test('a condition, the suggestions and the preview see JSON in a compressed form, and the same bytes arrive', async () => {
  const { source, receiver, send } = await connect({ conditions: OPENED });
  const form = (id, action) => gzipSync(`payload=${encodeURIComponent(JSON.stringify({ id, type: 'issue', action }))}`);
  const skipped = await send(form('f1', 'closed'), { ...FORM, ...GZIP });
  await api.deliveryOnce(await send(form('f2', 'opened'), { ...FORM, ...GZIP }), 'succeeded');

  expect(receiver.requests).toMatchObject([{ body: form('f2', 'opened'), headers: { ...FORM, ...GZIP } }]);
  expect(await api.get(`/events/${skipped}`)).toMatchObject({ externalId: 'f1', type: 'issue', status: 'skipped' });
  const sourceIds = [source.id];
  expect(await api.post('/routing/suggestions', { sourceIds })).toEqual({
    types: ['issue'],
    paths: ['action', 'id', 'type'],
  });
  expect(
    (await api.post('/routing/preview', { sourceIds, conditions: OPENED, orderingKey: 'id' })).events,
  ).toMatchObject([{ outcome: 'taken', orderKey: 'f2' }, { outcome: 'skipped' }]);
});

test.each([{ conditions: OPENED }, { eventTypes: ['order.*'] }])(
  'a body that the rule %j cannot read fails at once, as the preview says, and a retry sends it',
  async (rule) => {
    const { source, receiver, send } = await connect(rule);
    const eventId = await send('{"type":"order.paid","action":"opened",');
    const delivery = await api.deliveryOnce(eventId, 'failed');
    expect(await api.all(`/deliveries?error=unreadable_body&sourceId=${source.id}`)).toMatchObject([{ eventId }]);
    const { events } = await api.post('/routing/preview', { sourceIds: [source.id], ...rule });
    expect([events[0].outcome, receiver.requests]).toEqual(['unreadable', []]);

    await api.post(`/deliveries/${delivery.id}/retry`);
    await api.deliveryOnce(eventId, 'succeeded');
    expect(receiver.requests).toHaveLength(1);
  },
);

describe('a search', () => {
  const json = (id) => JSON.stringify({ id, to: 'Peña <jane@example.com>' });
  const bodies = {
    form: ['id=form&to=Pe%C3%B1a+%3Cjane%40example.com%3E', FORM],
    gzip: [gzipSync(json('gzip')), GZIP],
    latin1: [Buffer.from(json('latin1'), 'latin1'), { 'content-type': 'application/json; charset=iso-8859-1' }],
    utf16: [Buffer.from(`\uFEFF${json('utf16')}`, 'utf16le'), { 'content-type': 'application/json; charset=utf-16' }],
    xml: ['<e><id>xml</id><to>Pe&#241;a &lt;jane&#64;example.com&gt;</to></e>', { 'content-type': 'text/xml' }],
    plain: [json('plain'), FORM],
  };
  const everyId = Object.keys(bodies).sort();
  const q = encodeURIComponent('PEÑA <jane@example.com>');
  const sql = async (text) => query(await addressOf(context.relevo.database), text);
  const storedBytes = async () => Number((await sql('SELECT sum(bytes) AS bytes FROM workspace_usage'))[0].bytes);
  let source;

  beforeAll(async () => {
    const connection = await api.connect('http://127.0.0.1/a', 'http://127.0.0.1/b');
    source = connection.source;
    for (const { id } of connection.endpoints) await api.post(`/endpoints/${id}/pause`);
    for (const [body, headers] of Object.values(bodies)) await sendWebhook(source, body, headers);
  });

  test('finds text as the viewer shows it, in both logs and in a replay', async () => {
    expect(await found(`/events?q=${q}`)).toEqual(everyId);
    expect(await found(`/deliveries?q=${q}`)).toEqual([...everyId, ...everyId].sort());
    const replay = { action: 'cancel', filter: { q: decodeURIComponent(q) } };
    expect(await api.post('/replays/preview', replay)).toMatchObject({ total: 2 * everyId.length });
    expect(await found('/events?q=jane%2540example')).toEqual(['form']);
  });

  test('finds it in events from before the upgrade too', async () => {
    const before = await storedBytes();
    await sql('UPDATE workspace_usage SET bytes = bytes - (SELECT sum(search_size) FROM events)');
    await sql(
      'UPDATE payloads SET extra_bytes = extra_bytes - length(search_text), search_text = NULL WHERE search_text IS NOT NULL',
    );
    await sql('UPDATE events SET search_size = NULL');
    expect(await found(`/events?q=${q}`)).toEqual(['form', 'plain']);
    await sql('INSERT INTO search_backfill SELECT max(id) FROM events');
    await context.relevo.stop();
    await context.relevo.start();

    await expect.poll(() => sql('SELECT * FROM search_backfill')).toEqual([]);
    expect(await found(`/events?q=${q}`)).toEqual(everyId);
    expect(await storedBytes()).toBe(before);
  });

  test('keeps 1 MiB of what a small body expands to, which counts as stored until the event is deleted', async () => {
    const before = await storedBytes();
    const { id } = await sendWebhook(source, gzipSync(`["early","${' '.repeat(3 * 2 ** 20)}"]`), GZIP);
    expect(await api.all('/events?q=early')).toMatchObject([{ id }]);
    expect(Math.round(((await storedBytes()) - before) / 2 ** 20)).toBe(1);
    await api.delete(`/events/${id}`);
    expect(await storedBytes()).toBe(before);
  });
});
