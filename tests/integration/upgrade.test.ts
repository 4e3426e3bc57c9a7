import { hash } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { signInWithPassword } from '@/lib/accounts/sign-in';
import { decrypt, encrypt } from '@/lib/platform/crypto/encryption';
import { openDatabase } from '@/lib/platform/db/open-database';
import { MINUTE } from '@/lib/platform/duration';
import { findInvitation } from '@/lib/tenancy/accept-invitation';
import { apiClient } from '../support/api';
import { addressOf, query } from '../support/database';
import { order, sendWebhook, signature } from '../support/omnibuy';
import { freePort } from '../support/ports';
import { startReceiver } from '../support/receiver';
import { startRelevo } from '../support/relevo';
import { BREACHES, NO_BREACHES } from '../support/tables';
import { until } from '../support/until';
import { databaseWithKeys, migrationText, readFixture, restore } from '../upgrade/restore';

/** Confirmed accounts: the address, the providers that are connected, and whether it is still confirmed afterwards. */
const CONFIRMED = [
  ['mail@example.com', [], true],
  ['github@example.com', ['https://github.com'], false],
  ['google@example.com', ['https://accounts.google.com'], false],
  ['ana@gmail.com', ['https://accounts.google.com'], true],
  ['directory@example.com', ['https://id.example.com'], true],
];

function addConfirmedAccounts({ tables, killedAt }) {
  tables.identities = [];
  for (const [email, issuers] of CONFIRMED) {
    tables.users.push({ id: email, email, locale: 'en', created_at: killedAt, verified_at: killedAt });
    tables.identities.push(...issuers.map((issuer) => ({ issuer, subject: email, user_id: email })));
  }
}

/** As if each receiver had repeated its path, which is no longer shown. */
function echoPaths({ tables, answers }) {
  for (const row of tables.attempts.filter(({ response }) => response))
    row.response += ` at ${new URL(tables.endpoints.find(({ id }) => id === row.endpoint_id).url).pathname}`;
  const hidden = (key, value) => (key === 'response' && value ? `${value} at /***` : value);
  for (const [path, answer] of answers) answers.set(path, JSON.parse(JSON.stringify(answer), hidden));
}

// The tests run in order. The receiver answers nothing until the stored data has been read, so no delivery moves on.
let old, database, relevo, receiver, api, letAnswer;

beforeAll(async () => {
  const answer = new Promise((resolve) => (letAnswer = () => resolve(200)));
  receiver = await startReceiver(() => answer);
  const PORT = String(await freePort());
  old = readFixture('format-1', { relevo: `localhost:${PORT}`, receiver: new URL(receiver.url).host });

  // Ten minutes after the kill, every retry is due and every lease has ended.
  const now = Date.parse(old.killedAt) + 10 * MINUTE;
  const clock = {
    CLOCK_SHIFT_MS: String(now - Date.now()),
    NODE_OPTIONS: `--import=${new URL('../support/shifted-clock.js', import.meta.url)}`,
  };
  vi.useFakeTimers({ toFake: ['Date'], now, shouldAdvanceTime: true });

  database = await databaseWithKeys(old.keys);
  Object.assign(process.env, { DATABASE_URL: '', RELEVO_LOG_LEVEL: 'error' }, database.env);
  // A channel's address is encrypted, so the receiver's new port could not be put in as text.
  for (const row of old.tables.alert_channels) row.address = encrypt(old.rehost(decrypt(row.address, row.id)), row.id);
  addConfirmedAccounts(old);
  echoPaths(old);
  await restore(old, database);
  relevo = await startRelevo({ database, env: { PORT, RELEVO_DELIVERY_TIMEOUT: '2m', ...clock } });
  api = apiClient(relevo.url, old.apiKey);
});

afterAll(async () => {
  vi.useRealTimers();
  await Promise.all([relevo?.close(), receiver?.close()]);
  await database?.remove();
});

const sql = async (text) => query(await addressOf(database), text);
const arrivedAt = (name) => receiver.requests.filter(({ path }) => path === `/${name}`);
const bodiesAt = (name) => arrivedAt(name).map(({ body }) => body.toString());
const bodiesOf = (name) => old.cases[name].events.map(({ body }) => body);
const verify = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);

async function expectDelivered(name) {
  const { events, secret, endpointSecret } = old.cases[name];
  for (const { id } of events.filter(({ id }) => id)) await api.deliveryOnce(id, 'succeeded');
  await expect.poll(() => bodiesAt(name).toSorted()).toEqual(bodiesOf(name).toSorted());
  for (const request of arrivedAt(name)) {
    expect(request.headers['x-omnibuy-signature']).toBe(signature(request.body, secret));
    verify(endpointSecret, request);
  }
}

test('the released migrations are unchanged', () => {
  expect(old.tables._prisma_migrations).toHaveLength(12);
  for (const { migration_name: name, checksum } of old.tables._prisma_migrations)
    expect(hash('sha256', migrationText(name)), name).toBe(checksum);
});

test('everything reads the same through the API', async () => {
  for (const [path, answer] of old.answers) {
    // A forecast, which moves with the clock.
    delete answer.expectedAttempts;
    // Whoever got alerts gets the new kinds too.
    const kindLists = path.startsWith('/alert-channels') ? answer.data.map(({ kinds }) => kinds) : [answer.ownerKinds];
    for (const kinds of kindLists)
      kinds?.push(
        'ids_reused',
        'bodies_too_large',
        'rejections_dropped',
        'requests_missed',
        'requests_over_limit',
        'signatures_unusable',
        'events_unrouted',
      );
    // What every filter passed over has a status of its own now.
    for (const event of answer.data ?? [answer]) if (event.isFilteredOut) event.status = 'skipped';
    // New alerts may be raised, so a later test reads those.
    if (path !== '/alerts') expect.soft(await api.get(path), path).toMatchObject(answer);
  }
  for (const { id, body } of Object.values(old.cases).flatMap(({ events }) => events.filter(({ id }) => id))) {
    const headers = { authorization: `Bearer ${old.apiKey}` };
    expect(await (await fetch(`${relevo.url}/api/v1/events/${id}/body`, { headers })).text()).toBe(body);
  }
});

test('the stored rejections need attention', async () => {
  const { rejections } = await api.get('/stats/attention');
  expect(Object.fromEntries(rejections.map(({ reason, count }) => [reason, count]))).toEqual({
    duplicate_differs: 1,
    signature_malformed: 1,
    signature_missing: 1,
    signature_previous_secret: 1,
    signature_wrong: 6,
  });
});

test('what those answers do not show is stored as it was', async () => {
  const address = await addressOf(database);
  for (const table of ['rejections', 'sessions', 'source_counts', 'endpoint_counts']) {
    const rows = await query(address, `SELECT to_json(row) AS row FROM ${table} row`);
    const kept = old.tables[table].map((row) => ({ row: expect.objectContaining(row) }));
    expect.soft(rows, table).toEqual(expect.arrayContaining(kept));
  }
});

test('past alerts are still there', async () => {
  const { data } = await api.get('/alerts');
  for (const alert of old.answers.get('/alerts').data)
    expect(data.find(({ id }) => id === alert.id)).toMatchObject(alert);
});

test('members sign in with their passwords, and an invitation is still open', async () => {
  const close = await openDatabase('command');
  try {
    for (const email of old.emails) {
      const admission = await signInWithPassword({ email, password: old.password }, { network: 'home', locale: 'en' });
      expect(admission.sessionId).toBeTruthy();
    }
    expect(await findInvitation(old.invitation)).toMatchObject({ role: 'viewer', inviter: old.emails[0] });
  } finally {
    await close();
  }
});

test('an address is no longer confirmed if a provider that cannot vouch for it may have confirmed it', async () => {
  const confirmed = (await sql('SELECT email FROM users WHERE verified_at IS NOT NULL')).map(({ email }) => email);
  expect(CONFIRMED.map(([email, issuers]) => [email, issuers, confirmed.includes(email)])).toEqual(CONFIRMED);
});

test("endpoints' paths leave the database's readable text, in answers too", async () => {
  const readable = `SELECT url FROM endpoints WHERE url ~ '//.*/\\w' UNION SELECT response FROM attempts WHERE response ~ 'at /\\w'`;
  await expect.poll(() => sql(readable)).toEqual([]);
  const endpoints = old.answers.get('/endpoints?limit=250').data;
  expect((await api.all('/endpoints')).map(({ url }) => url)).toEqual(endpoints.map(({ url }) => url));
});

test('a read-only key still only reads', async () => {
  const reader = apiClient(relevo.url, old.readOnlyKey);
  expect((await reader.call('GET', '/events')).status).toBe(200);
  expect((await reader.call('POST', '/sources', { name: 'Another' })).status).toBe(403);
});

test('secrets are the same', async () => {
  const { sourceId, secret, endpointId, endpointSecret } = old.cases.rotating;
  expect(await api.get(`/sources/${sourceId}/secret`)).toMatchObject({ secret });
  expect(await api.get(`/endpoints/${endpointId}/secret`)).toMatchObject({ secret: endpointSecret });
  expect(await api.get(`/alert-channels/${old.channel.id}/secret`)).toMatchObject({ secret: old.channel.secret });
});

test('the waiting work goes on, and arrives once, signed and in order', async () => {
  letAnswer();
  for (const name of ['retrying', 'ordered', 'limited', 'rotating', 'claimed', 'manual', 'replayed'])
    await expectDelivered(name);
  expect(bodiesAt('ordered')).toEqual(bodiesOf('ordered'));
  expect(arrivedAt('retrying')[0].headers.authorization).toBe('Bearer a-token');
  verify(old.cases.rotating.previous.endpointSecret, arrivedAt('rotating')[0]);
  await expect.poll(() => api.get(`/replays/${old.replayId}`)).toMatchObject({ status: 'done', total: 3, done: 3 });
});

test('an unsent alert is sent', async () => {
  const [{ id }] = old.answers.get('/alerts').data;
  const request = await until(() => arrivedAt('channel').find(({ headers }) => headers['webhook-id'] === id));
  expect(verify(old.channel.secret, request)).toMatchObject({ alert: { id, kind: 'test' } });
});

test('what was not waiting is sent only when someone asks', async () => {
  for (const name of ['delivered', 'failed', 'cancelled', 'deleted', 'skipped', 'held', 'paused', 'mistyped'])
    expect(arrivedAt(name), name).toEqual([]);

  const { failed, held, paused, mistyped } = old.cases;
  await api.post('/replays', { action: 'retry', filter: { endpointId: failed.endpointId } });
  await api.post('/replays', { action: 'release', filter: { sourceId: held.sourceId } });
  await api.post(`/endpoints/${paused.endpointId}/resume`);
  mistyped.secret = mistyped.shopSecret;
  await api.patch(`/sources/${mistyped.sourceId}`, { secret: mistyped.secret });
  await api.post(`/sources/${mistyped.sourceId}/recheck-rejections`);
  for (const name of ['failed', 'held', 'paused', 'mistyped']) await expectDelivered(name);
});

test('relay URLs take new events, also under a secret that is being rotated out, and know old ids', async () => {
  const { delivered, ordered, rotating } = old.cases;
  const [{ id, body }] = delivered.events;
  expect(await sendWebhook(delivered, body)).toMatchObject({ id, duplicate: true });

  for (const source of [delivered, ordered, rotating, { ...rotating, ...rotating.previous }])
    await api.deliveryOnce((await sendWebhook(source, order({ orderId: 7 }))).id, 'succeeded');
  expect(arrivedAt('delivered')).toMatchObject([{ headers: { 'x-api-key': 'warehouse-key' } }]);
  expect(await query(await addressOf(database), BREACHES)).toEqual(NO_BREACHES);
});
