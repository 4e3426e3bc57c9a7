import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import Ajv from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { generateSource } from 'oazapfts';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { projectDir } from '../support/command';
import { addressOf, query } from '../support/database';
import { forThisTest, receiverForTest, useRelevo } from '../support/fixtures';
import { order, sendWebhook } from '../support/omnibuy';
import { startRelevo } from '../support/relevo';

const context = useRelevo({ env: { RELEVO_RETRY_SCHEDULE: '10ms' } });
const ajv = addFormats(new Ajv({ strict: false }));
let document;

beforeAll(async () => {
  document = await (await fetch(`${context.relevo.url}/api/v1/openapi.json`)).json();
});

/** Also refuses fields that the document leaves out. */
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, part) =>
    part?.type === 'object' && part.properties ? { additionalProperties: false, ...part } : part,
  );

async function checkedFetch(url, request = {}) {
  const response = await fetch(url, request);
  const path = new URL(url).pathname.replace('/api/v1', '').replace(/\/[a-z]+_[0-9a-z]{20,}/, '/{id}');
  const { responses } = document.paths[path][(request.method ?? 'GET').toLowerCase()];
  const { content } = response.ok ? responses[response.status] : responses.default;
  const schema = content?.['application/json']?.schema;
  if (schema && !ajv.validate(closed({ ...schema, components: document.components }), await response.clone().json())) {
    throw new Error(`${path} does not answer as documented: ${ajv.errorsText()}`);
  }
  return response;
}

test('a client generated from the document does the main job, and every answer agrees with the document', async () => {
  // Inside the project, where the client finds its runtime.
  const folder = await mkdtemp(`${projectDir}tests/.generated-`);
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(`${folder}/client.ts`, await generateSource(structuredClone(document), { optimistic: true }));
  const client = await import(`${folder}/client.ts`);
  const headers = { authorization: `Bearer ${context.api.apiKey}` };
  Object.assign(client.defaults, { headers, fetch: checkedFetch });

  const receiver = await receiverForTest(500);
  const source = await client.createSource({ name: 'Shop' });
  const endpoint = await client.createEndpoint({ url: receiver.url, sourceIds: [source.id], eventTypes: ['order.*'] });
  const event = await sendWebhook(source, order({ id: 'o-1' }));
  await sendWebhook(source, order({ id: 'o-1', note: 'differs' }));
  await expect.poll(() => client.getEvent(event.id)).toMatchObject({ status: 'failed' });
  const [delivery] = (await client.listDeliveries({ status: 'failed' })).data;
  const replay = await client.startReplay({ action: 'cancel', filter: { endpointId: endpoint.id } });

  receiver.answer = 200;
  await client.retryDelivery(delivery.id);
  await expect.poll(() => client.getDelivery(delivery.id)).toMatchObject({ status: 'succeeded' });
  await expect(client.getSource(endpoint.id)).rejects.toMatchObject({
    status: 404,
    data: { error: { code: 'not_found' } },
  });

  const channel = await client.createChannel({ address: receiver.url });
  await client.testChannel(channel.id);
  const [rejection] = (await client.listRejections()).data;
  const known = {
    sources: source,
    endpoints: endpoint,
    events: event,
    deliveries: delivery,
    replays: replay,
    rejections: rejection,
    'alert-channels': channel,
  };
  for (const [path, { get }] of Object.entries(document.paths)) {
    if (!get || get.parameters.some((parameter) => parameter.required && parameter.in === 'query')) continue;
    const response = await checkedFetch(document.servers[0].url + path.replace('{id}', known[path.split('/')[1]]?.id), {
      headers,
    });
    expect([path, response.status]).toEqual([path, 200]);
  }
});

describe('Idempotency-Key', () => {
  const create = (key, body, { apiKey } = context.api) =>
    fetch(`${context.relevo.url}/api/v1/sources`, {
      method: 'POST',
      headers: { authorization: `Bearer ${apiKey}`, 'idempotency-key': key },
      body: JSON.stringify(body),
    });

  test('makes one source of ten calls at once, and gives each the same answer', async () => {
    const responses = await Promise.all(Array.from({ length: 10 }, () => create('one', { name: 'Once' })));
    const answers = await Promise.all(responses.map((response) => response.json()));

    expect(responses.map(({ status }) => status)).toEqual(Array(10).fill(201));
    expect(answers).toEqual(Array(10).fill(answers[0]));
    expect(responses.filter(({ headers }) => headers.has('idempotent-replayed'))).toHaveLength(9);
    expect((await context.api.all('/sources')).filter(({ name }) => name === 'Once')).toHaveLength(1);
    expect(
      JSON.stringify(await query(await addressOf(context.relevo.database), 'SELECT * FROM idempotent_calls')),
    ).not.toContain(answers[0].secret);
  });

  test("is not used up by a refusal, is refused for another request, and is each API key's own", async () => {
    expect((await create('two', {})).status).toBe(422);
    const { id } = await (await create('two', { name: 'First' })).json();
    expect((await (await create('two', { name: 'Second' })).json()).error.code).toBe('idempotency_key_reused');
    const others = await (await create('two', { name: 'First' }, await context.relevo.createAccount())).json();
    expect([others.name, others.id === id]).toEqual(['First', false]);
  });
});

test('a key past its rate gets 429 with the usual headers, and other keys go on', async () => {
  const relevo = await forThisTest(startRelevo({ env: { RELEVO_API_RATE: '1' } }));
  const [api, other] = await Promise.all([relevo.createAccount(), relevo.createAccount()]);
  const answers = await Promise.all(Array.from({ length: 12 }, () => api.call('GET', '/sources')));

  const remaining = answers
    .filter(({ status }) => status === 200)
    .map(({ headers }) => headers.get('ratelimit-remaining'));
  expect(remaining.sort().join('')).toBe('0123456789');
  const refused = answers.find(({ status }) => status === 429);
  expect(refused.body.error.code).toBe('rate_limited');
  expect(Object.fromEntries(refused.headers)).toMatchObject({
    'x-ratelimit-limit': '10',
    'retry-after': refused.headers.get('ratelimit-reset'),
  });
  expect((await other.call('GET', '/sources')).status).toBe(200);
});
