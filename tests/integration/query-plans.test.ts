import pg from 'pg';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { listAlerts } from '@/lib/alerts/list-alerts';
import { watchIncidents } from '@/lib/alerts/watch-incidents';
import { countWaitingEvents } from '@/lib/events/count-waiting-events';
import { inspectSource } from '@/lib/events/inspect-source';
import { matchingEvents } from '@/lib/logs/event-filter';
import { countMatches, findMatches } from '@/lib/logs/scan';
import { HOUR, MINUTE } from '@/lib/platform/duration';
import { newId, timeOfId } from '@/lib/platform/ids';
import { getReplay, runningReplays, waitsOnlyForPaused } from '@/lib/replays/read-replays';
import { getEndpointHealth } from '@/lib/stats/endpoint-health';
import { groupFailures } from '@/lib/stats/failures';
import { claimDue } from '@/lib/queue/claim-due';
import { countDeliveries, listDeliveries } from '@/lib/logs/list-deliveries';
import { recentAttempts } from '@/lib/logs/recent-attempts';
import { createEndpoint } from '@/lib/endpoints/create-endpoint';
import { listEndpoints } from '@/lib/endpoints/read-endpoints';
import { recentEvents } from '@/lib/routing/recent-events';
import { listEvents } from '@/lib/logs/list-events';
import { db, pool, Prisma } from '@/lib/platform/db/database';
import { advanceReplay, finishReplays } from '@/lib/replays/advance-replays';
import { cancelReplay } from '@/lib/replays/cancel-replay';
import { insertReplay, startReplay } from '@/lib/replays/start-replay';
import { createSource } from '@/lib/sources/create-source';
import { readAttention } from '@/lib/stats/attention';
import { firstRunProgress } from '@/lib/stats/first-run';
import { readMap } from '@/lib/stats/map';
import { mergeOldMinutes } from '@/lib/stats/merge-old-minutes';
import { readTraffic } from '@/lib/stats/traffic';
import { seedHistory, writeHistory } from '../../bench/support/history';
import { newTenant, useLibraryOnFakeClock } from '../support/in-process';

// Unset, a count takes the steps that it takes in production.
const step = vi.hoisted(() => ({ rows: undefined }));
vi.mock('@/lib/platform/db/count-in-steps', async (original) => {
  const real = await original();
  return { ...real, countInSteps: (backlog) => real.countInSteps(backlog, step.rows) };
});

const EVENTS = 14_000;
const FAILED = 100;
const LARGE = /^(events|payloads|deliveries|attempts|replay_rows|(source|endpoint)_counts)$/;
const context = useLibraryOnFakeClock();
let sourceId, endpointId;

beforeAll(async () => {
  const { tenant } = context;
  sourceId = (await createSource(tenant, { name: 'Shop' })).id;
  endpointId = (await createEndpoint(tenant, { url: 'http://127.0.0.1/', sourceIds: [sourceId] })).id;
  const history = { events: EVENTS, failed: FAILED, days: 2, bodySize: 0 };
  await seedHistory(pool().options, {
    workspaceId: tenant.workspaceId,
    sourceId,
    endpointIds: [endpointId],
    ...history,
  });
  while (await mergeOldMinutes());
});

function scansIn({ Plans = [], ...node }) {
  const rows = (node['Actual Rows'] + (node['Rows Removed by Filter'] ?? 0)) * node['Actual Loops'];
  const scan = {
    table: node['Relation Name'],
    type: node['Node Type'],
    index: node['Index Name'],
    condition: node['Index Cond'],
    rows,
  };
  return [...(LARGE.test(scan.table) && scan.type !== 'ModifyTable' ? [scan] : []), ...Plans.flatMap(scansIn)];
}

/** How each statement reads the large tables, with the planner's settings that go with it. */
async function explain(statements) {
  const client = await pool().connect();
  const plans = [];
  try {
    await client.query('BEGIN');
    for (const { text, values } of statements) {
      if (/set_config|^(SET|PREPARE|DEALLOCATE)/.test(text)) await client.query(text);
      else if (/^\s*(SELECT|WITH|EXECUTE)/.test(text)) {
        const { rows } = await client.query(`EXPLAIN (ANALYZE, TIMING off, FORMAT JSON) ${text}`, values);
        plans.push(scansIn(rows[0]['QUERY PLAN'][0].Plan));
      }
    }
  } finally {
    await client.query('ROLLBACK');
    client.release();
  }
  return plans;
}

async function statementsOf(work) {
  const spy = vi.spyOn(pg.Client.prototype, 'query');
  await work();
  const statements = spy.mock.calls.map(([given, values]) => ({
    text: given.text ?? given,
    values: given.values ?? values,
  }));
  spy.mockRestore();
  return statements;
}

const plansOf = async (work) => explain(await statementsOf(work));
const rowsRead = (scans) => scans.reduce((sum, { rows }) => sum + rows, 0);

function expectOnlyIndexes(scans, index) {
  expect(scans.filter(({ type }) => type === 'Seq Scan')).toEqual([]);
  expect(scans.map((scan) => scan.index)).toContain(index);
}

const LISTS = {
  events: [listEvents, 'events_routing_source_id_id_idx'],
  deliveries: [listDeliveries, 'deliveries_status_endpoint_id_event_id_idx'],
};

test.each([
  ['events', {}],
  ['events', { status: 'held' }],
  ['deliveries', {}],
  ['deliveries', { status: 'cancelled' }],
  ['deliveries', { status: 'failed', statusCode: 503 }],
  ['deliveries', { to: new Date(Date.now() - 86_400_000).toISOString() }],
])('a page of %s with %o reads little more than it shows', async (name, filter) => {
  const [list, index] = LISTS[name];
  const scans = (await plansOf(() => list(context.tenant, filter))).flat();
  expectOnlyIndexes(scans, index);
  expect(rowsRead(scans)).toBeLessThan(EVENTS / 4);
});

test("a provider's id is found by index, and its mentions are looked for in short steps", async () => {
  const [list, index] = LISTS.events;
  const alone = await plansOf(() => list(context.tenant, { q: 'shop_1400', limit: 1 }));
  expectOnlyIndexes(alone.flat(), 'events_source_id_external_id_variant_key');
  expect(rowsRead(alone.flat())).toBeLessThan(EVENTS / 4);

  const plans = await plansOf(() => list(context.tenant, { q: 'shop_1400' }));
  expectOnlyIndexes(plans.flat(), index);
  expect(Math.max(...plans.map(rowsRead))).toBeLessThan(6000);
});

test.each([
  ['events', { type: 'never' }],
  ['deliveries', { statusCode: 418 }],
])('looking through %s for %o goes in short steps, and stops', async (name, filter) => {
  const [list, index] = LISTS[name];
  const plans = await plansOf(async () =>
    expect((await list(context.tenant, filter)).searchedBackTo).toBeInstanceOf(Date),
  );
  expectOnlyIndexes(plans.flat(), index);
  expect(Math.max(...plans.map(rowsRead))).toBeLessThan(6000);
});

test('the map reads a sample of the day’s events, and says that it did', async () => {
  let links;
  const scans = (await plansOf(async () => ({ links } = await readMap(context.tenant)))).flat();
  expectOnlyIndexes(scans, 'events_routing_source_id_id_idx');
  expect(rowsRead(scans)).toBeLessThan(4000);
  expect(links).toMatchObject([{ isEstimate: true, concerns: ['deliveries_failed'] }]);
});

test('the charts read only totals', async () => {
  const scans = (await plansOf(() => readTraffic(context.tenant, { period: 'month' }))).flat();
  expect(scans.map(({ index }) => index)).toEqual(['source_counts_pkey', 'endpoint_counts_pkey']);
  expect(rowsRead(scans)).toBeLessThan(600);
});

test('the overview and the sidebar read only what needs attention', async () => {
  for (const read of [readAttention, (tenant) => countDeliveries(tenant, ['failed'])]) {
    const scans = (await plansOf(() => read(context.tenant))).flat();
    expect(scans.filter(({ type }) => type === 'Seq Scan')).toEqual([]);
    // Besides them, the first row of a concern and the first attempt of a cause.
    expect(rowsRead(scans) - FAILED).toBeOneOf([0, 1, 2]);
  }
  expect(rowsRead((await plansOf(() => firstRunProgress(context.tenant))).flat())).toBeLessThan(10);
});

test('a rule’s preview and an endpoint’s page read only the newest rows', async () => {
  for (const read of [
    (tenant) => recentEvents(tenant, [sourceId], 20),
    (tenant) => recentAttempts(tenant, endpointId, { limit: 5 }),
  ]) {
    const scans = (await plansOf(() => read(context.tenant))).flat();
    expect(scans.filter(({ type, index }) => type === 'Seq Scan' || index === 'deliveries_pkey')).toEqual([]);
    expect(rowsRead(scans)).toBeLessThan(FAILED);
  }
});

/** The scans of a claim. Its statement is taken from its function, and planned as it is there. */
async function claimScans() {
  await claimDue([{ endpointId, workspaceId: context.tenant.workspaceId, room: 1 }], Date.now());
  const [{ source, settings, types }] = (
    await pool().query(
      `SELECT prosrc AS source, proconfig AS settings, oidvectortypes(proargtypes) AS types FROM pg_proc WHERE proname LIKE 'claim_due_%'`,
    )
  ).rows;
  const statement = source.slice(source.indexOf('WITH lane'), source.lastIndexOf('INTO answer'));
  const texts = [
    ...settings.map((setting) => `SET LOCAL ${setting}`),
    `PREPARE claim (${types}) AS ${statement}`,
    `EXECUTE claim ('{${endpointId}}', '{10}', ${Date.now()}, 'token', ${Date.now() + 30_000}, 10)`,
    'DEALLOCATE claim',
  ];
  return (await explain(texts.map((text) => ({ text }))))[0];
}

test('a claim reads only the deliveries that it takes', async () => {
  const { rows } = await pool().query(
    `UPDATE deliveries SET status = 'retrying', due_at = last_attempt_at, next_attempt_at = last_attempt_at WHERE status = 'failed' RETURNING 1`,
  );
  expect(rows).toHaveLength(FAILED);
  const scans = await claimScans();
  expectOnlyIndexes(scans, 'deliveries_endpoint_id_due_at_idx');
  expect(rowsRead(scans)).toBeGreaterThan(10);
  expect(rowsRead(scans)).toBeLessThan(FAILED);
});

test('a claim does not read what a replay has blocked behind an ordering key', async () => {
  await pool()
    .query(`UPDATE deliveries SET replay_id = 'rpl_', is_blocked = true, status = 'pending', next_attempt_at = last_attempt_at,
    order_key = 'key', order_place = 1 WHERE attempt_count = 2`);
  const scans = await claimScans();
  expect(rowsRead(scans)).toBeLessThan(FAILED);
  // Without its middle column, a lookup by key would go through the endpoint's whole part of this index.
  const conditions = scans.filter(({ index }) => index === 'deliveries_replayed_idx').map(({ condition }) => condition);
  expect(conditions).not.toEqual([]);
  for (const condition of conditions) expect(condition).toContain('is_blocked');
});

test('cancelling a replay finds its deliveries by key, though the statistics know of none', async () => {
  const { id } = await startReplay(context.tenant, { action: 'retry' });
  while (await advanceReplay(id));
  const scans = (await plansOf(() => cancelReplay(context.tenant, id))).flat();
  expectOnlyIndexes(scans, 'deliveries_pkey');
  expect(scans.filter(({ index }) => index === 'deliveries_replayed_idx')).toEqual([]);
});

test('the rows of a replay are found from the replay, however old they are', async () => {
  const { tenant } = context;
  const { id: replayId } = await insertReplay(
    tenant,
    { action: 'retry', filter: {} },
    { total: 0, isExact: true },
    db(),
  );
  await db().$executeRaw`
    INSERT INTO replay_rows SELECT ${replayId}, event_id, endpoint_id,
      CASE WHEN row_number() OVER (ORDER BY event_id) <= 3 THEN 'failed' ELSE 'succeeded' END FROM deliveries`;
  for (const [list] of Object.values(LISTS)) {
    const page = () => list(tenant, { replayId, replayResult: 'failed' });
    expect(await page()).toMatchObject({ data: { length: 3 }, nextCursor: null });
    const scans = (await plansOf(page)).flat();
    expectOnlyIndexes(scans, 'replay_rows_result_replay_id_owner_id_event_id_idx');
    expect(rowsRead(scans)).toBeLessThan(100);
    const full = await plansOf(() => list(tenant, { replayId, replayResult: 'succeeded' }));
    expect(rowsRead(full.flat())).toBeLessThan(EVENTS / 4);
  }
});

test('looking through the failed events for those of another source goes in short steps', async () => {
  await pool()
    .query(`UPDATE deliveries SET status = 'failed', last_error = 'timeout', next_attempt_at = NULL, due_at = NULL,
    extra_attempt = NULL, is_blocked = false`);
  const other = await createSource(context.tenant, { name: 'Other' });
  const plans = await plansOf(() => listEvents(context.tenant, { status: 'failed', sourceId: other.id }));
  const walks = plans.flat().filter(({ index }) => index === LISTS.deliveries[1]);
  expect(walks.length).toBeGreaterThan(1);
  expect(Math.max(...walks.map(({ rows }) => rows))).toBeLessThan(6000);
});

test("a replay's progress, end and cancellation do not read what another replay has waiting", async () => {
  const { tenant } = context;
  await pool().query(
    `UPDATE deliveries SET replay_id = 'rpl_other' WHERE event_id IN (SELECT id FROM events LIMIT 2000)`,
  );
  async function takenUp() {
    const { id } = await insertReplay(tenant, { action: 'retry', filter: {} }, { total: 1, isExact: true }, db());
    return (await db().replay.update({ where: { id }, data: { isAllTaken: true } })).id;
  }
  const [done, cancelled] = [await takenUp(), await takenUp()];
  await db().replay.update({ where: { id: cancelled }, data: { cancelledAt: new Date() } });
  const plans = await plansOf(async () => [
    await getReplay(tenant, done),
    await finishReplays(),
    await advanceReplay(cancelled),
  ]);
  expect(rowsRead(plans.flat())).toBeLessThan(10);
  expect(await db().replay.count({ where: { id: { in: [done, cancelled] }, finishedAt: null } })).toBe(0);
});

test('any number of running replays are finished in steps, and a page shows the oldest', async () => {
  const tenant = await newTenant();
  const { workspaceId } = tenant;
  const replay = {
    workspaceId,
    action: 'retry',
    request: { action: 'retry', filter: {} },
    total: 1,
    createdAt: new Date(),
  };
  await db().replay.createMany({ data: Array.from({ length: 1200 }, () => ({ ...replay, id: newId('rpl') })) });
  expect(await runningReplays(tenant)).toHaveLength(50);
  await db().replay.updateMany({ where: { workspaceId }, data: { isAllTaken: true } });
  expect([await finishReplays(), await finishReplays()]).toEqual([true, false]);
  expect(await runningReplays(tenant)).toEqual([]);
});

test('steps stay small while their rows are slow to check', async () => {
  let now = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 100));
  const scan = matchingEvents(context.tenant, { type: 'never' });
  const statements = await statementsOf(() => countMatches(scan, { budget: 200 })).finally(() => clock.mockRestore());
  expect(Math.max(...(await explain(statements)).map(rowsRead))).toBeLessThan(100);
});

test("a workspace's searches take turns, and rest after a long step", async () => {
  const beginnings = [];
  function slowly(matches) {
    beginnings.push(performance.now());
    return Prisma.sql`SELECT event_id FROM (${matches}) found, pg_sleep(0.15)`;
  }
  const scan = matchingEvents(context.tenant, { q: 'order' });
  await Promise.all([1, 2].map(() => findMatches(scan, { order: 'DESC', limit: 1, budget: 1 }, slowly)));
  expect(beginnings[1] - beginnings[0]).toBeGreaterThan(240);
});

test('the search for a real event passes only so many test events', async () => {
  const tenant = await newTenant();
  const { workspaceId } = tenant;
  const { id } = await createSource(tenant, { name: 'Tested' });
  await writeHistory(pool().options, { workspaceId, sourceId: id, endpointIds: [], events: 1200, bodySize: 0 });
  await db().event.updateMany({ where: { sourceId: id }, data: { isTest: true } });
  for (const read of [firstRunProgress, () => inspectSource(tenant, id), () => recentEvents(tenant, [id], 20)])
    expect(rowsRead((await plansOf(() => read(tenant))).flat())).toBeLessThanOrEqual(1000);
});

describe('with many endpoints', () => {
  const [ENDPOINTS, EACH, HOURS] = [30, 150, 690];
  let tenant;

  beforeAll(async () => {
    const { workspaceId } = (tenant = await newTenant());
    const { id: sourceId } = await createSource(tenant, { name: 'Shop' });
    const endpointIds = Array.from({ length: ENDPOINTS }, () => newId('ep'));
    await db().endpoint.createMany({
      data: endpointIds.map((id) => ({ id, workspaceId, url: 'http://127.0.0.1/', secret: '' })),
    });
    await writeHistory(pool().options, { workspaceId, sourceId, endpointIds, events: EACH, days: 0.01, bodySize: 0 });
    await db().endpointCount.deleteMany({ where: { endpointId: { in: endpointIds } } });
    await db().$executeRaw`
      INSERT INTO endpoint_counts (endpoint_id, at, succeeded, errors, failed, total_ms, slowest_ms)
      SELECT id, date_trunc('hour', ${new Date()}::timestamp) - hours * interval '1 hour', 1, 0, 0, 10, 100 - place
      FROM unnest(${endpointIds}::text[]) WITH ORDINALITY endpoint (id, place), generate_series(1, ${HOURS}::int) hours`;
  });

  test('a long page does not read its length from each', async () => {
    const plans = await plansOf(async () =>
      expect((await listDeliveries(tenant, { limit: EACH })).data).toHaveLength(EACH),
    );
    expect(Math.max(...plans.map(rowsRead))).toBeLessThan((ENDPOINTS * EACH) / 2);
  });

  test('a replay is stalled only once every endpoint that it waits for is paused', async () => {
    const { workspaceId } = tenant;
    const { id } = await insertReplay(tenant, { action: 'retry', filter: {} }, { total: 1, isExact: true }, db());
    await db().replay.update({ where: { id }, data: { isAllTaken: true } });
    const newest = await db().delivery.findMany({ where: { workspaceId }, orderBy: { eventId: 'desc' }, take: 1 });
    const [{ eventId, endpointId }] = newest;
    const others = { workspaceId, endpointId: { not: endpointId } };
    await db().delivery.updateMany({ where: { OR: [others, { eventId }] }, data: { replayId: id } });
    await db().endpoint.updateMany({ where: { workspaceId, id: { not: endpointId } }, data: { pausedAt: new Date() } });
    expect(await waitsOnlyForPaused(tenant, id)).toBe(false);
    await db().delivery.updateMany({ where: { eventId, endpointId }, data: { replayId: null } });
    const plans = await plansOf(async () => expect(await waitsOnlyForPaused(tenant, id)).toBe(true));
    expect(rowsRead(plans.flat())).toBeLessThan(250);
    await db().delivery.updateMany({ where: { workspaceId }, data: { replayId: null } });
  });

  test('their settings are read a few at a time, and paged as one list', async () => {
    const statements = await statementsOf(async () => {
      const first = await listEndpoints(tenant, { limit: 25 });
      const rest = await listEndpoints(tenant, { limit: 25, cursor: first.nextCursor });
      expect(new Set([...first.data, ...rest.data].map(({ id }) => id)).size).toBe(ENDPOINTS);
      expect([first.data.length, rest.nextCursor]).toEqual([25, null]);
    });
    expect(statements.filter(({ text }) => text.includes('"conditions"'))).toHaveLength(3);
  });

  test("a month's chart is added up in steps", async () => {
    const total = { received: EACH, delivered: ENDPOINTS * HOURS, averageMs: 10, slowestMs: 99 };
    const plans = await plansOf(async () =>
      expect(await readTraffic(tenant, { period: 'month' })).toMatchObject({ total }),
    );
    expect(Math.max(...plans.map(rowsRead))).toBeLessThan(20_000);
  });
});

describe('a backlog of several steps', () => {
  const STEP = 50;
  let tenant, source, waiting, first, idle, second, eventIds, release, retry;

  beforeAll(async () => {
    tenant = await newTenant();
    const { workspaceId } = tenant;
    source = (await createSource(tenant, { name: 'Shop' })).id;
    waiting = (await createSource(tenant, { name: 'Waiting' })).id;
    const add = async (name) =>
      (await createEndpoint(tenant, { name, url: `http://127.0.0.1/${name}`, sourceIds: [source] })).id;
    [first, idle, second] = [await add('first'), await add('idle'), await add('second')];
    const history = { workspaceId, days: 0.01, daysAgo: 0.01, bodySize: 0 };
    await writeHistory(pool().options, { ...history, sourceId: source, endpointIds: [first, second], events: 300 });
    await writeHistory(pool().options, { ...history, sourceId: waiting, endpointIds: [], events: 190 });
    const eventsOf = async (sourceId) =>
      (await db().event.findMany({ where: { sourceId }, orderBy: { id: 'asc' } })).map(({ id }) => id);
    eventIds = await eventsOf(source);
    const held = await eventsOf(waiting);
    await db().event.updateMany({ where: { id: { in: held } }, data: { routing: 'held' } });
    await db().event.updateMany({ where: { id: { in: held.slice(0, 60) } }, data: { routing: 'unrouted' } });

    const replay = async (action) => {
      const { id } = await insertReplay(tenant, { action, filter: {} }, { total: 1000, isExact: true }, db());
      return (await db().replay.update({ where: { id }, data: { taken: 1000 } })).id;
    };
    [release, retry] = [await replay('release'), await replay('retry')];
    const open = { nextAttemptAt: new Date(), dueAt: new Date() };
    const blocked = { status: 'pending', ...open, dueAt: null, isBlocked: true, orderKey: 'key', orderPlace: 1 };
    const answered = { lastError: 'http_status', lastStatusCode: 503 };
    const timedOut = { lastError: 'timeout', lastStatusCode: null };
    // The first endpoint's pending and failed deliveries each end exactly where a step does.
    for (const [endpointId, from, to, data] of [
      [first, 0, 70, { status: 'failed', ...answered }],
      [first, 70, 150, { status: 'failed', ...timedOut }],
      [first, 150, 200, { status: 'retrying', ...open, ...answered, replayId: retry }],
      [first, 200, 300, { status: 'pending', ...open, replayId: release }],
      [second, 5, 8, { status: 'failed', ...timedOut }],
      [second, 10, 85, { status: 'retrying', ...open, ...timedOut, replayId: retry }],
      [second, 170, 230, { status: 'pending', ...open, replayId: release }],
      [second, 230, 293, { ...blocked, replayId: release }],
    ])
      await db().delivery.updateMany({ where: { endpointId, eventId: { in: eventIds.slice(from, to) } }, data });
  });

  /** Besides its step, a statement may look up an event for each state. */
  async function inSteps(work) {
    let result;
    step.rows = STEP;
    const plans = await plansOf(async () => (result = await work()));
    // The search for each cause's first attempt has a limit of its own.
    const counting = plans.filter((scans) => !scans.some(({ table }) => table === 'attempts'));
    expect(Math.max(...counting.map(rowsRead))).toBeLessThanOrEqual(STEP + 3);
    return result;
  }

  const failures = (endpointId, endpointName, error, failed, retrying, oldest) => ({
    endpointId,
    endpointName,
    endpointUrl: `http://127.0.0.1/${endpointName}`,
    error,
    statusCode: error === 'timeout' ? null : 503,
    failed,
    retrying,
    since: timeOfId(eventIds[oldest]),
    causeSince: expect.any(Date),
  });

  const COUNTS = {
    deliveries: [
      () => countDeliveries(tenant, ['pending', 'failed']),
      () => ({ [first]: 250, [idle]: 0, [second]: 126 }),
    ],
    'failures by cause': [
      () => groupFailures(tenant),
      () => [
        failures(first, 'first', 'http_status', 70, 50, 0),
        failures(first, 'first', 'timeout', 80, 0, 70),
        failures(second, 'second', 'timeout', 3, 75, 5),
      ],
    ],
    'what an endpoint has still to receive': [
      async () => (await getEndpointHealth(tenant, second)).backlog,
      () => ({ pending: 123, retrying: 75, failed: 3, since: timeOfId(eventIds[5]) }),
    ],
    'waiting events': [
      () => countWaitingEvents(tenant),
      () => [
        { sourceId: waiting, status: 'held', count: 130 },
        { sourceId: waiting, status: 'unrouted', count: 60 },
      ],
    ],
    'the deliveries that a retry has done': [async () => (await getReplay(tenant, retry)).done, () => 1000 - 125],
    'the events that a release has done': [async () => (await getReplay(tenant, release)).done, () => 1000 - 130],
  };

  test.each(Object.keys(COUNTS))('the count of %s is exact, and no statement reads more than a step', async (name) => {
    const [count, expected] = COUNTS[name];
    expect(await inSteps(count)).toEqual(expected());
  });

  test.each(Object.keys(COUNTS))('the count of %s reads a backlog below a step in one statement', async (name) => {
    const [count, expected] = COUNTS[name];
    step.rows = undefined;
    const plans = await plansOf(async () => expect(await count()).toEqual(expected()));
    expect(plans.filter((scans) => scans.some(({ table }) => /^(events|deliveries)$/.test(table)))).toHaveLength(1);
  });

  test('alerts tell the whole backlog, and no statement reads more than a step', async () => {
    const began = new Date(Date.now() - 20 * MINUTE);
    await db().endpoint.update({ where: { id: first }, data: { pausedAt: began, pauseReason: 'user' } });
    await db().endpointCount.updateMany({ where: { endpointId: first }, data: { failed: 1 } });
    await db().endpointCount.deleteMany({ where: { endpointId } });
    const failing = { failureStreak: 5, failingSince: began };
    const where = { endpointId: second };
    await db().endpointState.upsert({ where, create: { ...where, ...failing }, update: failing });

    // A statement that opens alerts finds none when it is run again, so they are resolved before it is explained.
    async function watch() {
      step.rows = STEP;
      const before = (await db().alert.findMany()).map(({ id }) => id);
      const statements = await statementsOf(watchIncidents);
      const alerts = (await listAlerts(tenant)).data.filter(({ id }) => !before.includes(id));
      await db().alert.updateMany({ data: { resolvedAt: new Date() } });
      const scans = (await explain(statements)).map((plan) => plan.filter(({ table }) => !table.endsWith('_counts')));
      expect(Math.max(...scans.map(rowsRead))).toBeLessThanOrEqual(STEP);
      return Object.fromEntries(alerts.map(({ kind, count }) => [kind, count]));
    }
    expect(await watch()).toEqual({
      endpoint_paused: 300,
      endpoint_failing: 201,
      deliveries_failed: 150,
      events_held: 130,
      events_unrouted: 60,
    });

    await db().alert.updateMany({ data: { resolvedAt: null } });
    await db().endpointState.update({ where, data: { failureStreak: 0, failingSince: null } });
    vi.setSystemTime(Date.now() + HOUR);
    expect(await watch()).toEqual({ endpoint_recovered: 201 });
  });
});
