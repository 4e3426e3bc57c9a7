import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { runClaim } from '@/lib/delivery/run-claim';
import { pauseFailingEndpoints } from '@/lib/endpoints/pause-endpoint';
import { getEndpoint } from '@/lib/endpoints/read-endpoints';
import { updateEndpoint } from '@/lib/endpoints/update-endpoint';
import { getDelivery } from '@/lib/logs/get-delivery';
import { listEvents } from '@/lib/logs/list-events';
import { encryptedValues } from '@/lib/platform/crypto/encrypted-columns';
import { Columns } from '@/lib/platform/db/columns';
import { db, pool, transaction } from '@/lib/platform/db/database';
import { takeAllowance } from '@/lib/platform/db/rate-limit';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/platform/duration';
import { claimDue } from '@/lib/queue/claim-due';
import { deliveryId } from '@/lib/queue/delivery-id';
import { keepResult } from '@/lib/queue/keep-result';
import { lockEvents, lockQueues } from '@/lib/queue/locks';
import { advanceReplay } from '@/lib/replays/advance-replays';
import { cancelReplay } from '@/lib/replays/cancel-replay';
import { getReplay } from '@/lib/replays/read-replays';
import { resendDelivery } from '@/lib/replays/retry-delivery';
import { previewReplay, startReplay } from '@/lib/replays/start-replay';
import { deleteEvent } from '@/lib/retention/delete-event';
import { MOST_REPLAY_ROWS, trimReplays } from '@/lib/retention/expire-records';
import { forgetDeleted } from '@/lib/retention/forget-deleted';
import { runBackgroundJobs } from '@/lib/schedulers/background-jobs';
import { createSource } from '@/lib/sources/create-source';
import { loadRoute } from '@/lib/sources/route';
import { deleteSource, updateSource } from '@/lib/sources/update-source';
import { createApiKey, tenantOfApiKey } from '@/lib/tenancy/api-keys';
import { CHANGES, countKeptAnswer } from '@/lib/tenancy/change-allowance';
import { lockWorkspace } from '@/lib/tenancy/memberships';
import { setLimits } from '@/lib/workspaces/set-limits';
import { resumeWorkspace, suspendWorkspace } from '@/lib/workspaces/suspend-workspace';
import { getUsage } from '@/lib/workspaces/usage';
import { postgresUrl } from '../support/database';
import { receiverForTest } from '../support/fixtures';
import { receive, useLibraryOnFakeClock } from '../support/in-process';
import { order } from '../support/omnibuy';
import { finish, shopByHand } from '../support/queue';
import { BREACHES, NO_BREACHES } from '../support/tables';
import { until } from '../support/until';

useLibraryOnFakeClock();

const pass = (time) => vi.setSystemTime(Date.now() + time);
const eventsOf = (claims) => claims.map(({ eventId }) => eventId);
const usedBy = async (tenant) => (await getUsage(tenant)).storedBytes.used;

describe.each([
  ['a concurrency limit', { concurrencyLimit: 1 }],
  ['an ordering key', { orderingKey: 'key' }],
])('with %s', (_, rule) => {
  const ENDINGS = {
    cancelled: (shop, claim) => shop.takeUp({ action: 'cancel', filter: { ids: [deliveryId(claim)] } }),
    deleted: (shop, claim) => deleteEvent(shop.tenant, claim.eventId),
  };

  test.each(Object.keys(ENDINGS))('the next delivery waits for the request of one that was %s', async (ending) => {
    const shop = await shopByHand((await receiverForTest(500)).url);
    const endpointId = await shop.addEndpoint(rule);
    await shop.accept({ key: 'a' });
    const [first] = await shop.claim(endpointId);
    await ENDINGS[ending](shop, first);
    const [second, third] = [await shop.accept({ key: 'a' }), await shop.accept({ key: 'a' })];

    expect(await shop.claim(endpointId)).toEqual([]);
    await finish([first]);
    const next = await shop.claim(endpointId);
    expect(eventsOf(next)).toEqual([second]);

    // Its process dies, so only the lease can tell that the request is over.
    await ENDINGS[ending](shop, next[0]);
    vi.setSystemTime(next[0].lease.until - 1);
    expect(await shop.claim(endpointId)).toEqual([]);
    pass(1);
    expect(eventsOf(await shop.claim(endpointId))).toEqual([third]);
  });
});

test('deleting recent events under ordered traffic never deadlocks', async () => {
  const shop = await shopByHand((await receiverForTest()).url);
  const endpointIds = [await shop.addEndpoint({ orderingKey: 'key' }), await shop.addEndpoint({ orderingKey: 'key' })];
  const recent = [];
  let isSending = true;
  const meanwhile = async (work) => {
    while (isSending) await Promise.all([work(), new Promise(setImmediate)]);
  };
  const send = async () => {
    for (let sent = 0; sent < 60; sent++) {
      const answer = await receive(shop.source, JSON.stringify({ id: crypto.randomUUID(), key: sent % 2 }));
      expect(answer.status).toBe(200);
      recent.push(answer.body.id);
    }
  };

  await Promise.all([
    Promise.all([send(), send(), send()]).finally(() => (isSending = false)),
    ...endpointIds.map((id) => meanwhile(async () => finish(await shop.claim(id)))),
    ...[0, 1].map(() => meanwhile(() => recent.length > 0 && deleteEvent(shop.tenant, recent.shift()))),
  ]);
  expect(await db().$queryRawUnsafe(BREACHES)).toEqual(NO_BREACHES);
});

// The embedded database has one session, so nobody waits for a lock there.
test.runIf(postgresUrl)(
  "a transaction that keeps its locks holds up its own workspace, and not a neighbour's",
  async () => {
    const { url } = await receiverForTest();
    async function openShop() {
      const shop = await shopByHand(url);
      const endpointId = await shop.addEndpoint({ orderingKey: 'key', concurrencyLimit: 5 });
      const body = order({ key: 'a' });
      const eventId = (await receive(shop.source, body)).body.id;
      const result = await runClaim((await shop.claim(endpointId))[0]);
      await shop.accept();
      const writeAll = () =>
        Promise.all([
          ...[order(), body].map(async (sent) => (await receive(shop.source, sent)).status),
          receive({ ...shop.source, secret: 'wrong' }).then(({ status }) => status),
          keepResult(result, true),
        ]);
      return { ...shop, eventId, writeAll, grant: { endpointId, workspaceId: shop.tenant.workspaceId, room: 1 } };
    }
    const [slow, neighbour] = [await openShop(), await openShop()];

    let ofSlow;
    await transaction(async (tx) => {
      expect(await tx.$queryRaw`SELECT current_setting('idle_in_transaction_session_timeout') AS idle`).toEqual([
        { idle: '65s' },
      ]);
      await tx.source.update({ where: { id: slow.source.id }, data: { name: 'Renamed' } });
      await lockEvents([slow.eventId], tx);
      await lockQueues([slow.grant.endpointId], tx);
      ofSlow = slow.writeAll();
      expect(await neighbour.writeAll()).toEqual([200, 200, 401, undefined]);
      const { claims, waits } = await claimDue([slow.grant, neighbour.grant], Date.now());
      expect(claims).toMatchObject([{ endpointId: neighbour.grant.endpointId }]);
      expect(waits[slow.grant.endpointId]).toBeGreaterThan(0);
    });
    expect(await ofSlow).toEqual([200, 200, 401, undefined]);

    // A repeat gets as far as its event's lock only while the source is free.
    await transaction(async (tx) => {
      await lockEvents([slow.eventId], tx);
      ofSlow = slow.writeAll();
      expect(await neighbour.writeAll()).toEqual([200, 200, 401, undefined]);
    });
    expect(await ofSlow).toEqual([200, 200, 401, undefined]);
    expect(await db().$queryRawUnsafe(BREACHES)).toEqual(NO_BREACHES);
  },
);

describe.runIf(postgresUrl)('while a workspace is being edited', () => {
  test('re-encryption waits its turn, and does not deadlock with the edit', async () => {
    const shop = await shopByHand((await receiverForTest()).url);
    const id = await shop.addEndpoint({});
    let value, replaced;
    for await (const found of encryptedValues()) if (found.place === `endpoints.secret of ${id}`) value = found;
    await transaction(async (tx) => {
      await lockWorkspace(shop.tenant, tx);
      await tx.source.update({ where: { id: shop.source.id }, data: { name: 'Renamed' } });
      replaced = value.replace('resealed').catch((error) => error);
      await until(() => tx.$executeRaw`SELECT FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))`);
      await tx.endpoint.update({ where: { id }, data: { name: 'Renamed' } });
    });
    expect(await replaced).toBeUndefined();
    expect(await db().endpoint.findFirst({ where: { id } })).toMatchObject({ name: 'Renamed', secret: 'resealed' });
  });

  test('its deleted source is left for the next sweep', async () => {
    const { tenant, source } = await shopByHand((await receiverForTest()).url);
    await deleteSource(tenant, source.id);
    const sweep = () => forgetDeleted().then(() => db().source.count({ where: { id: source.id } }));
    await transaction(async (tx) => {
      await lockWorkspace(tenant, tx);
      expect(await sweep()).toBe(1);
    });
    expect(await sweep()).toBe(0);
  });
});

test.each([
  ['two unrelated failures five days apart leave an endpoint active', [0, 5 * DAY], null],
  ['a failure every day for five days pauses it', [0, DAY, DAY, DAY, DAY, DAY], 'failing'],
])('%s', async (_, waits, pauseReason) => {
  const shop = await shopByHand((await receiverForTest(500)).url);
  const endpointId = await shop.addEndpoint();
  for (const wait of waits) {
    pass(wait);
    await shop.accept();
    await finish(await shop.claim(endpointId));
  }
  await pauseFailingEndpoints();
  expect(await getEndpoint(shop.tenant, endpointId)).toMatchObject({ pauseReason });
});

describe('when the clock is set back an hour', () => {
  test('a rate-limited endpoint goes on', async () => {
    const shop = await shopByHand((await receiverForTest()).url);
    const endpointId = await shop.addEndpoint({ rateLimit: 1 });
    await shop.accept();
    await finish(await shop.claim(endpointId));

    pass(-HOUR);
    const [next] = [await shop.accept(), await shop.accept()];
    expect(eventsOf(await shop.claim(endpointId))).toEqual([next]);
    expect(await shop.claim(endpointId)).toEqual([]);
    pass(HOUR);
  });

  test('what was waiting, blocked, retrying or lost in a crash goes on, and a replay still finds it', async () => {
    const shop = await shopByHand((await receiverForTest(500)).url);
    const endpointId = await shop.addEndpoint({ orderingKey: 'key' });
    const retrying = await shop.accept();
    await finish(await shop.claim(endpointId));
    const lost = await shop.accept();
    await shop.claim(endpointId);
    const [waiting, blocked] = [await shop.accept({ key: 'a' }), await shop.accept({ key: 'a' })];
    await runBackgroundJobs({ isRequested: true });

    pass(-HOUR);
    while (await runBackgroundJobs({ isRequested: true }));
    expect((await previewReplay(shop.tenant, { action: 'retry' })).total).toBe(1);
    expect(eventsOf(await shop.claim(endpointId))).toEqual([waiting]);
    await deleteEvent(shop.tenant, waiting);
    pass(30 * SECOND);
    expect(eventsOf(await shop.claim(endpointId))).toEqual([lost, blocked]);
    await Promise.all([lost, blocked].map((id) => deleteEvent(shop.tenant, id)));
    pass(30 * SECOND);
    expect(eventsOf(await shop.claim(endpointId))).toEqual([retrying]);
    pass(HOUR);
  });

  test('a used-up allowance does not last an hour longer', async () => {
    const rate = { limit: 1, windowMs: MINUTE };
    await takeAllowance('set back', rate);
    pass(-HOUR);
    expect((await takeAllowance('set back', rate)).resetsAt.getTime()).toBe(Date.now() + MINUTE);
    pass(HOUR);
  });
});

describe('storage', () => {
  test('counts skips, deliveries and attempts, and gives all of it back', async () => {
    const answer = 'a'.repeat(3000);
    const shop = await shopByHand((await receiverForTest((_, response) => void response.end(answer))).url);
    const value = 'v'.repeat(500);
    for (let added = 0; added < 10; added++)
      await shop.addEndpoint({ conditions: [{ path: 'note', operator: 'equals', value }] });
    await shop.accept();
    await shop.accept({ timestamp: 1 });
    expect(await usedBy(shop.tenant)).toBeGreaterThan(10 * value.length);

    const endpointId = await shop.addEndpoint();
    await shop.takeUp({ action: 'release' });
    const beforeAttempt = await usedBy(shop.tenant);
    expect(beforeAttempt).toBeGreaterThan(20 * value.length);
    await finish(await shop.claim(endpointId));
    expect(await usedBy(shop.tenant)).toBeGreaterThan(beforeAttempt + answer.length);

    for (const { id } of (await listEvents(shop.tenant)).data) await deleteEvent(shop.tenant, id);
    expect(await usedBy(shop.tenant)).toBe(0);
  });

  test("a workspace's oldest finished replays make room for the rows of its later ones", async () => {
    const [shop, neighbour] = [await shopByHand(), await shopByHand()];
    const discardOne = async (owner) => (await owner.accept({ timestamp: 1 }), owner.takeUp({ action: 'discard' }));
    const ids = [];
    for (const owner of [neighbour, shop, shop, shop]) ids.push(await discardOne(owner));
    await db().replay.updateMany({ where: { id: { in: ids } }, data: { finishedAt: new Date() } });
    const kept = async () =>
      (await db().replayRow.findMany({ where: { replayId: { in: ids } } })).map((row) => row.replayId);

    await db().replay.update({ where: { id: ids[2] }, data: { rowCount: { increment: MOST_REPLAY_ROWS - 3 } } });
    while (await trimReplays());
    expect((await kept()).sort()).toEqual(ids);
    await db().replay.update({ where: { id: ids[2] }, data: { rowCount: { increment: 1 } } });
    while (await trimReplays());
    expect((await kept()).sort()).toEqual([ids[0], ids[2], ids[3]]);
  });

  test('at its limit a workspace can still send what it has, but not without end', async () => {
    const shop = await shopByHand((await receiverForTest((_, response) => void response.end('a'.repeat(4000)))).url);
    const endpointId = await shop.addEndpoint();
    const id = deliveryId({ eventId: await shop.accept({ note: 'n'.repeat(10_000) }), endpointId });
    await finish(await shop.claim(endpointId));
    await setLimits(shop.tenant, { maxStoredBytes: await usedBy(shop.tenant) });

    let resent = 0;
    async function resendOften() {
      for (; resent < 20; resent++) {
        await resendDelivery(shop.tenant, id);
        pass(SECOND);
        await finish(await shop.claim(endpointId));
      }
    }
    await expect(resendOften()).rejects.toMatchObject({ code: 'storage_full' });
    expect(resent).toBeGreaterThan(1);
    await expect(startReplay(shop.tenant, { action: 'retry' })).rejects.toMatchObject({ code: 'storage_full' });
    await startReplay(shop.tenant, { action: 'dismiss' });
  });

  test('far past the limit, deliveries go on but keep only the start of their answers', async () => {
    const shop = await shopByHand((await receiverForTest((_, response) => void response.end('a'.repeat(4000)))).url);
    const [endpointId, eventId] = [await shop.addEndpoint(), await shop.accept({ note: 'n'.repeat(5000) })];
    await setLimits(shop.tenant, { maxStoredBytes: 1024 });
    await finish(await shop.claim(endpointId));
    const { status, attempts } = await getDelivery(shop.tenant, deliveryId({ eventId, endpointId }));
    expect([status, attempts[0].response]).toEqual(['succeeded', 'a'.repeat(100)]);
  });
});

test('a release to many endpoints writes few deliveries in each transaction, and stops far past the storage limit', async () => {
  const shop = await shopByHand();
  await Promise.all(Array.from({ length: 100 }, () => shop.accept({ timestamp: 1 })));
  for (let added = 0; added < 30; added++) await shop.addEndpoint();
  await setLimits(shop.tenant, { maxStoredBytes: 200_000 });
  const written = () => db().delivery.count({ where: { workspaceId: shop.tenant.workspaceId } });

  const { id } = await startReplay(shop.tenant, { action: 'release' });
  await advanceReplay(id);
  expect(await written()).toSatisfy((count) => count > 0 && count <= 550);
  while (await advanceReplay(id));
  expect(await getReplay(shop.tenant, id)).toMatchObject({ status: 'cancelled' });
  expect(await db().$queryRawUnsafe(BREACHES)).toEqual(NO_BREACHES);
});

test('cancelling a release looks at few deliveries in each transaction, though most have gone out', async () => {
  const shop = await shopByHand((await receiverForTest()).url);
  await Promise.all(Array.from({ length: 60 }, () => shop.accept({ timestamp: 1 })));
  for (let added = 0; added < 20; added++) await shop.addEndpoint();
  const waitingAt = await shop.addEndpoint();
  const id = await shop.takeUp({ action: 'release' });
  await db().$executeRaw`
    UPDATE deliveries SET status = 'succeeded', next_attempt_at = NULL, replay_id = NULL WHERE replay_id = ${id} AND endpoint_id <> ${waitingAt}`;

  await cancelReplay(shop.tenant, id);
  expect(await db().delivery.count({ where: { replayId: id } })).toBeGreaterThan(30);
  while (await advanceReplay(id));
  expect(await shop.claim(waitingAt, 100)).toHaveLength(60);
});

test('the routes of a workspace share their endpoints, until one changes', async () => {
  const shop = await shopByHand();
  const other = await createSource(shop.tenant, { name: 'Other' });
  const sourceIds = [shop.source.id, other.id];
  const [same, changed] = [await shop.addEndpoint({ sourceIds }), await shop.addEndpoint({ sourceIds })];
  const endpointsOf = async (id) => (await loadRoute({ id, workspaceId: shop.tenant.workspaceId })).endpoints;

  const before = await endpointsOf(shop.source.id);
  await updateEndpoint(shop.tenant, changed, { name: 'Renamed' });
  const after = await endpointsOf(other.id);
  expect(after).toMatchObject([{ id: same }, { id: changed, name: 'Renamed' }]);
  expect(after[0]).toBe(before[0]);
});

test('only the latest attempts of a delivery that was sent very often are read', async () => {
  const shop = await shopByHand();
  const [endpointId, eventId] = [await shop.addEndpoint(), await shop.accept()];
  await db().$executeRaw`
    WITH counted AS (UPDATE deliveries SET attempt_count = 1500 WHERE event_id = ${eventId})
    INSERT INTO attempts (event_id, endpoint_id, number, kind, started_at, duration_ms)
    SELECT ${eventId}, ${endpointId}, number, 'manual', now(), 1 FROM generate_series(1, 1500) number`;
  const { attempts } = await getDelivery(shop.tenant, deliveryId({ eventId, endpointId }));
  expect([attempts.length, attempts.at(-1).number]).toEqual([1000, 1500]);
});

test("a workspace's keys make only so many changes in a day, and its people are not stopped", async () => {
  const shop = await shopByHand();
  const key = await tenantOfApiKey(await createApiKey(shop.tenant, { name: 'Busy', access: 'full' }));
  await countKeptAnswer(key, (CHANGES.limit - 1) * 1024);
  await createSource(key, { name: 'Last' });
  await expect(createSource(key, { name: 'Too many' })).rejects.toMatchObject({
    status: 429,
    code: 'too_many_changes',
  });
  await createSource(shop.tenant, { name: 'By hand' });
});

test('however a route is changed, the next event goes by the new one', async () => {
  const shop = await shopByHand();
  const id = await shop.addEndpoint();
  const isDelivered = async () => (await db().delivery.count({ where: { eventId: await shop.accept() } })) > 0;
  expect(await isDelivered()).toBe(true);
  await db().subscription.deleteMany({ where: { endpointId: id } });
  expect(await isDelivered()).toBe(false);
  await db().subscription.create({ data: { endpointId: id, sourceId: shop.source.id } });
  expect(await isDelivered()).toBe(true);
  await db().endpoint.update({ where: { id }, data: { eventTypes: ['other'] } });
  expect(await isDelivered()).toBe(false);

  await db().workspace.update({ where: { id: shop.tenant.workspaceId }, data: { ingestRate: 1 } });
  const statuses = [];
  while (statuses.length < 5) statuses.push((await receive(shop.source)).status);
  expect(statuses).toContain(429);
  pass(MINUTE);
  await db().source.update({ where: { id: shop.source.id }, data: { deletedAt: new Date() } });
  expect((await receive(shop.source)).status).toBe(404);
});

test('changes to the sources and endpoints of a workspace never deadlock with its events and replays', async () => {
  const shop = await shopByHand((await receiverForTest(500)).url);
  const sources = [shop.source, await createSource(shop.tenant, { name: 'Other' })];
  const sourceIds = sources.map(({ id }) => id);
  const ids = [await shop.addEndpoint({ sourceIds, orderingKey: 'id' }), await shop.addEndpoint({ sourceIds })];
  const often = async (work) => {
    for (let round = 0; round < 6; round++) await work(round);
  };
  await Promise.all([
    ...sources.map((source) => often(async () => expect((await receive(source)).status).toBe(200))),
    ...ids.map((id) => often((round) => updateEndpoint(shop.tenant, id, { sourceIds: sourceIds.slice(round % 2) }))),
    ...ids.map((id) => often(async () => finish(await shop.claim(id)))),
    often((round) => updateSource(shop.tenant, sourceIds[round % 2], { name: `Round ${round}` })),
    often(() => suspendWorkspace(shop.tenant, {}).then(() => resumeWorkspace(shop.tenant))),
    often(() => shop.takeUp({ action: 'retry' })),
  ]);
  expect(await db().$queryRawUnsafe(BREACHES)).toEqual(NO_BREACHES);
});

test('rows that are sent as columns reach the database as they are, whatever their text', async () => {
  const columns = new Columns(1, { place: 'int', text: 'text', flag: 'boolean' });
  const piece = fc.constantFrom('a', 'NULL', 'null', ' ', ',', '{', '}', '[', '"', '\\', '\n', '\u0001', 'é', '😀');
  const row = fc.record({ text: fc.option(fc.string({ unit: piece, maxLength: 3 })), flag: fc.option(fc.boolean()) });
  const typed = columns.select().replace(/\$(\d)/g, (name, number) => `${name}::${columns.parameterTypes[number - 1]}`);
  const roundTrip = async (given) => {
    const rows = given.map(({ text, flag }, place) => ({ place, text, flag }));
    expect((await pool().query(typed, columns.valuesOf(rows))).rows).toEqual(rows);
  };
  await fc.assert(fc.asyncProperty(fc.array(row, { maxLength: 3 }), roundTrip), { seed: 1, numRuns: 150 });
});
