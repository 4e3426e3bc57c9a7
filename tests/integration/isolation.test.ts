import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { OPERATIONS } from '@/lib/api/operations';
import { apiClient } from '../support/api';
import { useRelevo } from '../support/fixtures';
import { order, sendWebhook } from '../support/omnibuy';
import { startReceiver } from '../support/receiver';
import { PASSWORD } from '../support/relevo';
import { everyRow } from '../support/tables';

const context = useRelevo({ env: { RELEVO_LOG_LEVEL: 'debug', RELEVO_RETRY_SCHEDULE: '1h' } });
const receiver = await startReceiver(500);
let owner, neighbour;

/** One of everything that a path can name, by the first word of that path. */
async function furnish(api) {
  const { source, endpoint } = await api.connect(receiver.url);
  const event = await sendWebhook(source, order({ id: 'o-1' }));
  await sendWebhook(source, order({ id: 'o-1', note: 'differs' }));
  const delivery = await api.deliveryOnce(event.id, 'retrying');
  const [rejection] = await api.all('/rejections');
  const replay = await api.post('/replays', { action: 'dismiss' });
  return {
    api,
    has: {
      sources: source,
      endpoints: endpoint,
      events: event,
      deliveries: delivery,
      rejections: rejection,
      replays: replay,
    },
  };
}

/** A valid value for each field that is required or that holds an id. */
const fieldsOf = ({ has }) => ({
  name: 'Changed',
  value: 'changed',
  action: 'retry',
  url: receiver.url,
  sourceId: has.sources.id,
  sourceIds: [has.sources.id],
  endpointId: has.endpoints.id,
  eventId: has.events.id,
});

const fieldNames = ({ input }) => Object.keys((input?.options?.[0] ?? input)?.shape ?? {});
const idFields = (operation) => fieldNames(operation).filter((name) => /Ids?$/.test(name));

function idInPath({ path }, { has }) {
  const kind = path.split('/')[1];
  if (path.includes(':id') && !has[kind]) throw new Error(`Add one of ${kind} to furnish(), so that ${path} is tried.`);
  return has[kind]?.id;
}

function call(api, operation, id, fields) {
  const { method, input } = operation;
  const path = operation.path.replace(':id', id);
  const given = Object.fromEntries(
    fieldNames(operation).flatMap((name) => (name in fields ? [[name, fields[name]]] : [])),
  );
  return method === 'GET'
    ? api.call(method, `${path}?${new URLSearchParams(given)}`)
    : api.call(method, path, input && given);
}

const ownersRows = async () =>
  (await everyRow(context.relevo.database)).filter((row) => row.includes(owner.api.workspaceId));

beforeAll(async () => {
  owner = await furnish(context.api);
  neighbour = await furnish(await context.relevo.createAccount());
});
afterAll(receiver.close);

describe.each(OPERATIONS)('$method $path', (operation) => {
  test('refuses a stranger', async () => {
    for (const key of ['', `${owner.api.apiKey}0`, owner.has.sources.secret]) {
      const answer = await call(
        apiClient(context.relevo.url, key),
        operation,
        idInPath(operation, owner),
        fieldsOf(owner),
      );
      expect(answer).toMatchObject({ status: 401, body: { error: { code: 'invalid_api_key' } } });
    }
  });

  test("neither shows nor changes another workspace's data", async () => {
    const before = await ownersRows();
    const own = operation.method === 'GET' ? {} : fieldsOf(neighbour);
    const notFound = { status: 404, body: { error: { code: 'not_found' } } };

    if (operation.path.includes(':id')) {
      for (const id of [idInPath(operation, owner), '%00', '%ff', 'x'.repeat(500)]) {
        expect(await call(neighbour.api, operation, id, own)).toMatchObject(notFound);
      }
    } else {
      const answer = await call(neighbour.api, operation, '', own);
      expect(answer.status).toBeLessThan(300);
      for (const { id } of Object.values(owner.has)) expect(JSON.stringify(answer.body)).not.toContain(id);
    }
    for (const name of idFields(operation)) {
      expect(fieldsOf(owner), `Add ${name} to fieldsOf().`).toHaveProperty(name);
      const fields = { ...own, [name]: fieldsOf(owner)[name] };
      expect(await call(neighbour.api, operation, idInPath(operation, neighbour), fields)).toMatchObject(
        operation.method === 'GET' ? { status: 200, body: { data: [] } } : notFound,
      );
    }
    expect(await ownersRows()).toEqual(before);
    expect(before.length).toBeGreaterThan(5);
  });
});

test('no secret, API key or password can be read in the database or the log', async () => {
  const { api, has } = owner;
  const rotated = await api.post(`/sources/${has.sources.id}/rotate-secret`, { secret: 'issued-by-omnibuy' });
  await sendWebhook({ ...rotated, secret: 'wrong' }, order(), { authorization: `Bearer ${api.apiKey}` });
  const { stdout, stderr } = context.relevo.process;
  const readable = [...(await everyRow(context.relevo.database)), stdout, stderr].join('\n');

  expect(stdout).toContain(has.deliveries.id);
  expect(readable).toContain(has.endpoints.url);
  for (const secret of [has.sources.secret, rotated.secret, has.endpoints.secret.slice(6), api.apiKey, PASSWORD]) {
    for (const form of ['utf8', 'hex', 'base64url']) expect(readable).not.toContain(Buffer.from(secret).toString(form));
  }
});

test("a replay finds nothing of another workspace's, by any filter", async () => {
  const { sources, endpoints, events, deliveries } = owner.has;
  const requests = [
    { action: 'retry', filter: { endpointId: endpoints.id } },
    { action: 'cancel', filter: { ids: [deliveries.id] } },
    { action: 'cancel', filter: { sourceId: sources.id, eventId: events.id } },
  ];
  const stranger = await context.relevo.createAccount();
  for (const request of requests) expect((await stranger.post('/replays', request)).total).toBe(0);
  const { endpoint } = await stranger.connect(receiver.url);
  expect(
    (await stranger.post('/replays', { action: 'send', endpointId: endpoint.id, filter: { ids: [events.id] } })).total,
  ).toBe(0);
  expect((await stranger.call('POST', '/replays', { action: 'send', endpointId: endpoints.id })).status).toBe(404);
});
