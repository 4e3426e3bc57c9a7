import { describe, expect, test, vi } from 'vitest';
import { claimDue } from '@/lib/queue/claim-due';
import { deleteEndpoint } from '@/lib/endpoints/delete-endpoint';
import { deliveryId } from '@/lib/queue/delivery-id';
import { recordAttempts } from '@/lib/queue/record-attempts';
import { sendEvent } from '@/lib/routing/release-events';
import { resendDelivery } from '@/lib/replays/retry-delivery';
import { createEndpoint } from '@/lib/endpoints/create-endpoint';
import { db, pool } from '@/lib/platform/db/database';
import { DAY, HOUR } from '@/lib/platform/duration';
import { isRequestError } from '@/lib/platform/errors';
import { startReplay } from '@/lib/replays/start-replay';
import { deleteEvent } from '@/lib/retention/delete-event';
import { deleteWorkspace } from '@/lib/retention/delete-workspace';
import { expireEvents, expireFixedEvents } from '@/lib/retention/expire-events';
import { runBackgroundJobs } from '@/lib/schedulers/background-jobs';
import { createSource } from '@/lib/sources/create-source';
import { deleteSource } from '@/lib/sources/update-source';
import { createApiKey, tenantOfApiKey } from '@/lib/tenancy/api-keys';
import { newTenant, receive, useLibraryOnFakeClock } from '../support/in-process';
import { order, pastOutages } from '../support/omnibuy';
import { fc } from '../support/property';
import { BREACHES, everyRow, NO_BREACHES } from '../support/tables';

const context = useLibraryOnFakeClock();
// Results are made up here, so nothing is ever sent to it.
const URL = 'http://127.0.0.1:9/never';

const sql = async (text, values) => (await pool().query(text, values)).rows;
const pass = (time) => vi.setSystemTime(Date.now() + time);
const rowsNaming = async (...ids) =>
  (await everyRow(context.database)).filter((row) => ids.some((id) => row.includes(id)));
// These hold an event's id and nothing else of it.
const apartFromAudit = (rows) => rows.filter((row) => !/^(audit_entries|replay_rows|installation_facts) /.test(row));
const stillStored = async (ids) => (await db().event.findMany({ where: { id: { in: ids } } })).map(({ id }) => id);

async function runJobs() {
  for (let round = 0; round < 2; round++) {
    pass(HOUR);
    while (await runBackgroundJobs({ isRequested: true }));
  }
}

async function shop(tenant, fields = {}) {
  const source = await createSource(tenant, { name: 'Shop' });
  const endpoint = await createEndpoint(tenant, { url: URL, sourceIds: [source.id], ...fields });
  const accept = async (more, body = order(more)) => (await pastOutages(() => receive(source, body))).body.id;
  return { source, endpoint, accept, lane: { endpointId: endpoint.id, workspaceId: tenant.workspaceId } };
}

const claimAll = async (lane) => (await claimDue([{ ...lane, room: 5000 }], Date.now())).claims;

function finish(claims, status = 'succeeded') {
  const error = status === 'succeeded' ? null : 'http_status';
  const outcome = { statusCode: 200, error, isFinal: status === 'failed', response: 'private answer' };
  return recordAttempts(claims.map((claim) => ({ ...claim, startedAt: Date.now(), endedAt: Date.now(), outcome })));
}

describe('retention', () => {
  test('removes what needs nothing more with all that hangs on it, and the rest once it is fixed', async () => {
    const { tenant } = context;
    const { source, accept, lane } = await shop(tenant, { eventTypes: ['order.*'] });
    const ending = async (status) => {
      const id = await accept();
      await finish(
        (await claimAll(lane)).filter(({ eventId }) => eventId === id),
        status,
      );
      return id;
    };
    const [delivered, failed, dismissed, resent] = [
      await ending('succeeded'),
      await ending('failed'),
      await ending('failed'),
      await ending('succeeded'),
    ];
    const keyOf = (eventId) => deliveryId({ ...lane, eventId });
    await startReplay(tenant, { action: 'dismiss', filter: { ids: [keyOf(dismissed)] } });
    const [retrying, pending, skipped] = [await ending('retrying'), await accept(), await accept({ type: 'other' })];
    await receive(source, order({ timestamp: 1 }));
    const held = (await db().event.findFirst({ where: { sourceId: source.id, routing: 'held' } })).id;
    const unrouted = (await receive(await createSource(tenant, { name: 'Lonely' }))).body.id;
    const [going, staying] = [
      [delivered, dismissed, skipped],
      [failed, resent, retrying, pending, held, unrouted],
    ];

    pass(29 * DAY);
    await runJobs();
    expect(await stillStored(going)).toHaveLength(3);

    await resendDelivery(tenant, keyOf(resent));
    pass(DAY);
    await runJobs();
    expect(apartFromAudit(await rowsNaming(...going))).toEqual([]);
    expect(await stillStored(staying)).toHaveLength(6);

    await startReplay(tenant, { action: 'discard' });
    await startReplay(tenant, { action: 'dismiss' });
    await finish(await claimAll(lane));
    await runJobs();
    expect((await stillStored(staying)).sort()).toEqual([resent, retrying, pending]);
    pass(DAY);
    await runJobs();
    expect(await stillStored(staying)).toEqual([]);
    expect(await sql(BREACHES)).toEqual(NO_BREACHES);
  });

  test('does not walk again through old events that have to stay', async () => {
    const { accept, lane } = await shop(await newTenant());
    const failed = await Promise.all(Array.from({ length: 2200 }, () => accept()));
    await finish(await claimAll(lane), 'failed');
    pass(1);
    const delivered = await accept();
    await finish(await claimAll(lane));

    pass(31 * DAY);
    expect([await expireEvents(), await expireEvents(), await expireEvents()]).toEqual([true, true, false]);
    expect([await expireEvents(), await expireFixedEvents()]).toEqual([false, false]);
    expect(await stillStored([delivered, ...failed])).toHaveLength(2200);
    expect(await stillStored([delivered])).toEqual([]);
  });

  test('removes old rejections, replays and counts, and a deleted source and endpoint after their last event', async () => {
    const tenant = await newTenant();
    const { source, endpoint, accept, lane } = await shop(tenant);
    const living = await shop(tenant);
    for (const one of [{ accept, lane }, living]) {
      await one.accept();
      await finish(await claimAll(one.lane));
    }
    await receive({ ...source, secret: 'wrong' });
    const replay = await startReplay(tenant, { action: 'dismiss' });
    await deleteEndpoint(tenant, endpoint.id);
    await deleteSource(tenant, source.id);
    const tablesNaming = async (...ids) => apartFromAudit(await rowsNaming(...ids)).map((row) => row.split(' ')[0]);

    await runJobs();
    expect(await tablesNaming(source.id, endpoint.id, replay.id)).toEqual(
      expect.arrayContaining(['sources', 'endpoints', 'rejections', 'replays', 'source_counts', 'endpoint_counts']),
    );
    pass(36 * DAY);
    await runJobs();
    expect(await tablesNaming(source.id, endpoint.id, replay.id)).toEqual([]);
    expect((await tablesNaming(living.source.id, living.endpoint.id)).join()).not.toContain('counts');
  });
});

describe('deleting an event', () => {
  test('erases its kept repeats too, and lets the next of its key go', async () => {
    const { accept, lane } = await shop(context.tenant, { orderingKey: 'key' });
    const [first, second] = [await accept({ id: 'one', key: 'a' }), await accept({ key: 'a' })];
    await accept({ id: 'one', note: 'differs' });
    await finish(await claimAll(lane), 'retrying');

    await deleteEvent(context.tenant, first);
    expect(apartFromAudit(await rowsNaming(first))).toEqual([]);
    expect(await claimAll(lane)).toMatchObject([{ eventId: second }]);
  });

  test('leaves nothing behind when a claim, a result, a resend, a send or a replay comes at the same moment', async () => {
    const tenant = await newTenant();
    const { source, accept, lane } = await shop(tenant);
    const other = await createEndpoint(tenant, { url: URL, sourceIds: [source.id], eventTypes: ['none'] });
    const rivals = {
      claim: async () => finish(await claimAll(lane)),
      result: (_, claims) => finish(claims, 'retrying'),
      resend: (eventId) => resendDelivery(tenant, deliveryId({ ...lane, eventId })),
      send: (id) => sendEvent(tenant, id, { endpointId: other.id }),
      replay: (id) =>
        startReplay(tenant, { action: 'send', endpointId: other.id, ignoreFilters: true, filter: { ids: [id] } }),
      twice: (id) => deleteEvent(tenant, id),
    };
    const after = async (roundTrips, work) => {
      while (roundTrips-- > 0) await sql('SELECT');
      await work().catch((error) => expect(isRequestError(error) ? error.code : error).toBe('not_found'));
    };

    for (const [name, delay] of fc.sample(
      fc.tuple(fc.constantFrom(...Object.keys(rivals)), fc.integer({ min: -12, max: 12 })),
      60,
    )) {
      const id = await accept();
      const claims = name === 'claim' ? [] : await claimAll(lane);
      if (name === 'resend') await finish(claims);
      await Promise.all([after(delay, () => deleteEvent(tenant, id)), after(-delay, () => rivals[name](id, claims))]);
      expect(await stillStored([id])).toEqual([]);
      expect(await sql(BREACHES), name).toEqual(NO_BREACHES);
    }
  });
});

describe('deleting a workspace', () => {
  test('stops intake, delivery and its keys at once, and then leaves no row in any table', async () => {
    const tenant = await newTenant();
    const { source, endpoint, accept, lane } = await shop(tenant);
    const neighbour = await shop(await newTenant());
    const ofNeighbour = [await neighbour.accept(), neighbour.source.id, neighbour.endpoint.id];
    const key = await createApiKey(tenant, { name: 'Script', access: 'full' });
    const [eventId] = await Promise.all(Array.from({ length: 1200 }, () => accept()));
    await finish(await claimAll(lane), 'retrying');
    await receive({ ...source, secret: 'wrong' });
    await startReplay(tenant, { action: 'retry' });
    await accept();
    const before = await rowsNaming(...ofNeighbour);

    await expect(deleteWorkspace({ ...tenant, role: 'member' })).rejects.toMatchObject({ status: 403 });
    await deleteWorkspace(tenant);
    expect((await receive(source)).status).toBe(404);
    expect(await claimAll(lane)).toEqual([]);
    await expect(tenantOfApiKey(key)).rejects.toMatchObject({ status: 401 });

    await runJobs();
    expect(await rowsNaming(tenant.workspaceId, source.id, endpoint.id, eventId)).toEqual([]);
    expect(await rowsNaming(...ofNeighbour)).toEqual(expect.arrayContaining(before));
    expect(await sql(BREACHES)).toEqual(NO_BREACHES);
  });

  test('knows every table: each follows a workspace or a user by its keys, is purged by hand, or is nobody’s', async () => {
    const byHand = [
      'abandoned_attempts',
      'attempts',
      'deliveries',
      'endpoint_counts',
      'events',
      'payloads',
      'source_counts',
      'workspace_usage',
    ];
    const nobodys = ['_prisma_migrations', 'installation_facts', 'rate_limits', 'search_backfill'];
    const loose = await sql(`
      WITH RECURSIVE following AS (
        SELECT unnest(ARRAY['workspaces', 'users']::regclass[])::oid AS id
        UNION SELECT conrelid FROM pg_constraint JOIN following ON confrelid = id WHERE confdeltype = 'c')
      SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public' AND to_regclass(tablename) NOT IN (SELECT id FROM following)`);
    expect(loose.map(({ name }) => name).sort()).toEqual([...byHand, ...nobodys].sort());
  });
});
