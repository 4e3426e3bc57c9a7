import { expect, test, vi } from 'vitest';
import { ALERT_KINDS } from '@/lib/alerts/alert';
import { CONCERN_KINDS } from '@/lib/alerts/concerns';
import { listAlerts } from '@/lib/alerts/list-alerts';
import { watchIncidents } from '@/lib/alerts/watch-incidents';
import { runClaim } from '@/lib/delivery/run-claim';
import { pauseEndpoint, resumeEndpoint } from '@/lib/endpoints/pause-endpoint';
import { listDeliveries } from '@/lib/logs/list-deliveries';
import { db } from '@/lib/platform/db/database';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/platform/duration';
import { recordAttempts } from '@/lib/queue/record-attempts';
import { deleteSource } from '@/lib/sources/update-source';
import { readAttention } from '@/lib/stats/attention';
import { countFailedUpTo } from '@/lib/stats/count-failed';
import { readTraffic } from '@/lib/stats/traffic';
import { receiverForTest } from '../support/fixtures';
import { receive, useLibraryOnFakeClock } from '../support/in-process';
import { order } from '../support/omnibuy';
import { finish, shopByHand } from '../support/queue';

useLibraryOnFakeClock(() => ({ RELEVO_RETRY_SCHEDULE: '1m,1m' }));

const pass = (ms) => vi.setSystemTime(Date.now() + ms);

async function shopWithEndpoint(answer, rule) {
  const receiver = await receiverForTest(answer);
  const shop = await shopByHand(receiver.url);
  const endpointId = await shop.addEndpoint(rule);
  const attempt = async () => (await finish(await shop.claim(endpointId)), pass(MINUTE));
  return {
    ...shop,
    receiver,
    endpointId,
    attempt,
    async fail(fields) {
      const id = await shop.accept(fields);
      for (let count = 0; count < 3; count++) await attempt();
      return id;
    },
    concerns: async () => (await readAttention(shop.tenant)).concerns.map(({ kind, count }) => `${kind} ${count}`),
    eventsIn: async (filter) => (await listDeliveries(shop.tenant, filter)).data.map(({ eventId }) => eventId).sort(),
  };
}

test('every concern has an alert, except deliveries that Relevo is still working on', () => {
  expect(CONCERN_KINDS.filter((kind) => !ALERT_KINDS.includes(kind))).toEqual([
    'deliveries_retrying',
    'deliveries_late',
  ]);
});

test("the sidebar's count of failures is exact up to its limit, and goes no further", async () => {
  const { tenant, fail } = await shopWithEndpoint(500);
  for (let count = 0; count < 3; count++) await fail();
  expect(await Promise.all([2, 3, 4].map((most) => countFailedUpTo(tenant, most)))).toEqual([2, 3, 3]);
});

test('what is undelivered needs attention long after its alert has ended, and even once its source is deleted', async () => {
  const { tenant, source, fail, accept, attempt, receiver, concerns } = await shopWithEndpoint(500);
  const neighbour = await shopWithEndpoint(200);
  await fail({ id: 'reused' });
  receiver.answer = 200;
  await accept();
  await attempt();
  await accept({ id: 'reused', total: 2 });
  await accept({ timestamp: 1 });
  await receive({ ...source, secret: 'wrong' });
  await receive(source, 'junk', { 'x-omnibuy-signature': '' });
  await deleteSource(tenant, source.id);
  for (const ms of [2 * MINUTE, 2 * HOUR, 2 * MINUTE]) {
    pass(ms);
    await watchIncidents();
  }

  expect((await listAlerts(tenant)).data.filter(({ resolvedAt }) => !resolvedAt)).toEqual([]);
  expect(await concerns()).toEqual([
    'deliveries_failed 1',
    'events_held 1',
    'signatures_rejected 1',
    'signatures_unusable 1',
    'ids_reused 1',
  ]);
  expect(await neighbour.concerns()).toEqual([]);
});

test('a delivery needs attention once it is long overdue, waits for a pause, or is retried among good ones', async () => {
  const { tenant, endpointId, accept, attempt, receiver, concerns } = await shopWithEndpoint(200);
  await accept({ isBad: true });
  pass(14 * MINUTE);
  expect(await concerns()).toEqual([]);
  pass(2 * MINUTE);
  expect(await concerns()).toEqual(['deliveries_late 1']);
  await pauseEndpoint(tenant, endpointId);
  await accept();
  expect(await concerns()).toEqual(['endpoint_paused 2']);

  receiver.answer = ({ body }) => (JSON.parse(body).isBad ? 500 : 200);
  await resumeEndpoint(tenant, endpointId);
  await attempt();
  expect(await concerns()).toEqual(['deliveries_retrying 1']);
});

test('full storage and a silent source need attention', async () => {
  const { tenant, source, accept, attempt, concerns } = await shopWithEndpoint(200);
  await accept();
  await attempt();
  await db().workspace.update({ where: { id: tenant.workspaceId }, data: { maxStoredBytes: 1 } });
  await db().silenceRule.create({ data: { sourceId: source.id, seconds: 60, since: new Date() } });
  pass(5 * MINUTE);
  expect(await concerns()).toEqual(['limit_near 100', 'source_silent 5']);
});

test('each cause of failure has its own time', async () => {
  const { tenant, accept, attempt, receiver } = await shopWithEndpoint((_, response) => void response.destroy());
  const began = new Date();
  await accept({ keepsResetting: true });
  await accept();
  await attempt();
  const changed = new Date();
  receiver.answer = ({ body }, response) => (JSON.parse(body).keepsResetting ? void response.destroy() : 500);
  await attempt();
  await attempt();
  expect((await readAttention(tenant)).failures).toMatchObject([
    { error: 'connection_reset', since: began, causeSince: began },
    { statusCode: 500, since: began, causeSince: changed },
  ]);
});

test('an alert and the Failed chart lead to the deliveries that they counted, whatever came after', async () => {
  const { tenant, endpointId, accept, attempt, fail, takeUp, receiver, eventsIn } = await shopWithEndpoint(500);
  const first = await fail();
  receiver.answer = 200;
  await accept();
  await attempt();
  receiver.answer = 500;
  const [second, retrying] = [await fail(), await accept()];
  await attempt();
  await watchIncidents();
  pass(SECOND);

  await takeUp({ action: 'cancel' });
  const later = await fail();
  await takeUp({ action: 'dismiss', filter: { eventId: first } });
  await takeUp({ action: 'retry', filter: { status: 'cancelled', eventId: retrying } });
  await takeUp({ action: 'retry' });
  receiver.answer = 200;
  await attempt();
  expect(await eventsIn({ status: 'undelivered' })).toEqual([]);

  const told = {};
  for (const { kind, count, url } of (await listAlerts(tenant)).data) {
    const query = new URLSearchParams(new URL(url).searchParams.get('next').split('?')[1]);
    told[kind] = [count, await eventsIn(Object.fromEntries(query))];
  }
  expect(told).toEqual({ endpoint_failing: [3, [first, second, retrying]], deliveries_failed: [2, [first, second]] });

  const counted = [];
  for (const { from, to, failed } of (await readTraffic(tenant, { period: 'hour', endpointId })).buckets) {
    const rows = await eventsIn({ attempt: 'last', from: from.toISOString(), to: to.toISOString() });
    expect(rows).toHaveLength(failed);
    counted.push(...rows);
  }
  expect(counted).toEqual([first, second, later]);
});

test('a delivery that failed without an attempt stays in the Failed chart’s list once it is retried', async () => {
  const rule = { conditions: [{ path: 'total', operator: 'equals', value: '1' }] };
  const { tenant, source, takeUp, attempt, eventsIn } = await shopWithEndpoint(200, rule);
  const { id } = (await receive(source, order().slice(0, -1))).body;
  const period = { attempt: 'last', from: new Date(Date.now() - DAY).toISOString() };
  expect([(await readTraffic(tenant)).total.failed, await eventsIn(period)]).toEqual([1, [id]]);
  await takeUp({ action: 'retry' });
  await attempt();
  expect(await eventsIn({ ...period, status: 'succeeded' })).toEqual([id]);
});

test('attempts that are recorded together count in the bars of the minutes in which they began', async () => {
  const { tenant, endpointId, accept, claim } = await shopWithEndpoint(200);
  const untilNextHour = HOUR - (Date.now() % HOUR);
  const results = [];
  for (const wait of [untilNextHour + HOUR - SECOND, 2 * SECOND]) {
    pass(wait);
    await accept();
    results.push(await runClaim((await claim(endpointId))[0]));
  }
  await recordAttempts(results);
  const { buckets } = await readTraffic(tenant, { period: 'hour' });
  expect(buckets.slice(-2).map(({ delivered }) => delivered)).toEqual([1, 1]);
});
