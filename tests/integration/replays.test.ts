import { expect, test, vi } from 'vitest';
import { findDueLanes } from '@/lib/queue/find-due-lanes';
import { getEvent } from '@/lib/events/get-event';
import { signedEvent } from '@/lib/exports/signed-event';
import { db } from '@/lib/platform/db/database';
import { MINUTE } from '@/lib/platform/duration';
import { cancelReplay } from '@/lib/replays/cancel-replay';
import { listDeliveries } from '@/lib/logs/list-deliveries';
import { listEvents } from '@/lib/logs/list-events';
import { deliveryId } from '@/lib/queue/delivery-id';
import { recordAttempts } from '@/lib/queue/record-attempts';
import { getReplay } from '@/lib/replays/read-replays';
import { insertReplay } from '@/lib/replays/start-replay';
import { deleteEvent } from '@/lib/retention/delete-event';
import { useLibraryOnFakeClock } from '../support/in-process';
import { shopByHand } from '../support/queue';

useLibraryOnFakeClock();

const WAITING = { status: 'unrouted', isFilteredOut: false };
const FILTERED_OUT = { status: 'skipped', isFilteredOut: true };

test('a past event counts as filtered out only once every endpoint has passed it over', async () => {
  const { tenant, accept, addEndpoint, takeUp } = await shopByHand();
  const id = await accept({ type: 'refund.created' });
  const [orders, customers] = [
    await addEndpoint({ eventTypes: ['order.*'] }),
    await addEndpoint({ eventTypes: ['customer.*'] }),
  ];

  await takeUp({ action: 'send', endpointId: orders });
  expect(await getEvent(tenant, id)).toMatchObject({ ...WAITING, skips: { [orders]: { reason: 'type' } } });
  await takeUp({ action: 'send', endpointId: customers });
  expect(await getEvent(tenant, id)).toMatchObject(FILTERED_OUT);
});

test.each([
  ['send', (endpointId) => ({ action: 'send', endpointId })],
  ['release', (_, ids) => ({ action: 'release', filter: { ids } })],
])('cancelling a %s leaves each event as it was', async (_, request) => {
  const { tenant, accept, addEndpoint, takeUp } = await shopByHand();
  const waiting = await accept();
  await addEndpoint({ eventTypes: ['refund.*'] });
  const filteredOut = await accept();
  const events = () => Promise.all([waiting, filteredOut].map((id) => getEvent(tenant, id)));

  const replay = await takeUp(request(await addEndpoint(), [waiting, filteredOut]));
  expect(await events()).toMatchObject([{ status: 'pending' }, { status: 'pending' }]);
  await cancelReplay(tenant, replay);
  expect(await events()).toMatchObject([WAITING, FILTERED_OUT]);
});

test('a filtered-out event is discarded when it is chosen, and is then not signed for a listener', async () => {
  const { tenant, accept, addEndpoint, takeUp } = await shopByHand();
  await addEndpoint({ eventTypes: ['refund.*'] });
  const id = await accept();

  await takeUp({ action: 'discard' });
  expect(await getEvent(tenant, id)).toMatchObject(FILTERED_OUT);
  await takeUp({ action: 'discard', filter: { ids: [id] } });
  expect((await getEvent(tenant, id)).status).toBe('cancelled');
  await expect(signedEvent(tenant, id, {})).rejects.toMatchObject({ code: 'event_discarded' });
});

test('a delivery that was cancelled during an attempt that never ended can be replayed', async () => {
  const { accept, addEndpoint, takeUp, claim } = await shopByHand();
  const endpointId = await addEndpoint();
  const eventId = await accept();
  await claim(endpointId);
  await takeUp({ action: 'cancel' });
  await takeUp({ action: 'retry', filter: { status: 'cancelled' } });

  expect(await claim(endpointId)).toEqual([]);
  vi.setSystemTime(Date.now() + MINUTE);
  expect(await claim(endpointId)).toMatchObject([{ eventId, kind: 'replay' }]);
});

test('a replay that is all blocked behind a live delivery does not count as due', async () => {
  const { accept, addEndpoint, takeUp, claim } = await shopByHand();
  await accept({ key: 'a' });
  const endpointId = await addEndpoint({ orderingKey: 'key' });
  await accept({ key: 'a' });
  await claim(endpointId);
  await takeUp({ action: 'send', endpointId });

  expect((await findDueLanes(Date.now())).map((lane) => lane.endpointId)).not.toContain(endpointId);
});

/** Records an attempt for each claim, without making it. */
function answer(claims, statusCode) {
  const outcome = { statusCode, error: statusCode === 200 ? null : 'http_status', isFinal: true };
  return recordAttempts(claims.map((claim) => ({ ...claim, startedAt: Date.now(), endedAt: Date.now(), outcome })));
}

/** The events behind each of a replay's counts, which must be as many as it says. */
async function resultsOf(tenant, replayId) {
  const { rows, results } = await getReplay(tenant, replayId);
  const listed = {};
  for (const [replayResult, count] of Object.entries(results)) {
    const { data } = await (rows === 'events' ? listEvents : listDeliveries)(tenant, { replayId, replayResult });
    expect(data, replayResult).toHaveLength(count);
    if (count > 0) listed[replayResult] = data.map(({ id, eventId }) => eventId ?? id).reverse();
  }
  return listed;
}

async function shopWithFailures(count) {
  const shop = await shopByHand();
  const endpointId = await shop.addEndpoint();
  const ids = [];
  while (ids.length < count) ids.push(await shop.accept());
  await answer(await shop.claim(endpointId), 500);
  return { ...shop, endpointId, ids };
}

test('a retry says which deliveries got through and which failed again, whatever happens to them later', async () => {
  const { tenant, takeUp, claim, endpointId, ids } = await shopWithFailures(3);
  const replay = await takeUp({ action: 'retry' });
  expect(await resultsOf(tenant, replay)).toEqual({ waiting: ids });

  const [first, ...others] = await claim(endpointId);
  await answer([first], 200);
  await answer(others, 502);
  await takeUp({ action: 'retry' });
  await answer(await claim(endpointId), 200);
  expect(await resultsOf(tenant, replay)).toEqual({ succeeded: [ids[0]], failed: ids.slice(1) });
  expect((await listDeliveries((await shopByHand()).tenant, { replayId: replay })).data).toEqual([]);
  await expect(listEvents(tenant, { replayResult: 'failed' })).rejects.toMatchObject({ code: 'missing_field' });
});

test('cancelling a second retry takes nothing from the first', async () => {
  const { tenant, takeUp, claim, endpointId, ids } = await shopWithFailures(4);
  const first = await takeUp({ action: 'retry' });
  await answer(await claim(endpointId, 1), 502);
  const second = await takeUp({ action: 'retry' });
  await cancelReplay(tenant, second);

  expect(await getReplay(tenant, first)).toMatchObject({ status: 'running', done: 1, total: 4 });
  await answer(await claim(endpointId), 200);
  expect(await resultsOf(tenant, first)).toEqual({ failed: [ids[0]], succeeded: ids.slice(1) });
  expect(await resultsOf(tenant, second)).toEqual({ skipped: [ids[0]] });
});

test('an attempt that is under way when its replay is cancelled still counts', async () => {
  const { tenant, takeUp, claim, endpointId, ids } = await shopWithFailures(2);
  const replay = await takeUp({ action: 'retry' });
  const underWay = await claim(endpointId, 1);
  await cancelReplay(tenant, replay);
  expect(await resultsOf(tenant, replay)).toEqual({ waiting: [ids[0]], skipped: [ids[1]] });
  await answer(underWay, 200);
  expect(await resultsOf(tenant, replay)).toEqual({ succeeded: [ids[0]], skipped: [ids[1]] });
});

test('what is dismissed or deleted before its turn counts as skipped', async () => {
  const { tenant, takeUp, ids } = await shopWithFailures(2);
  const retry = await takeUp({ action: 'retry' });
  await deleteEvent(tenant, ids[0]);
  const dismissal = await takeUp({ action: 'dismiss' });
  expect(await getReplay(tenant, retry)).toMatchObject({ status: 'done', results: { skipped: 2, waiting: 0 } });
  expect(await resultsOf(tenant, dismissal)).toEqual({ succeeded: [ids[1]] });
});

test('a selection retries a dismissed delivery, and skips one that has succeeded', async () => {
  const { tenant, accept, takeUp, claim, endpointId, ids } = await shopWithFailures(2);
  await takeUp({ action: 'dismiss' });
  const delivered = await accept();
  await answer(await claim(endpointId), 200);

  const selected = [ids[0], delivered].map((eventId) => deliveryId({ eventId, endpointId }));
  const replay = await takeUp({ action: 'retry', filter: { ids: selected } });
  await answer(await claim(endpointId), 200);
  expect(await resultsOf(tenant, replay)).toEqual({ succeeded: [ids[0]], skipped: [delivered] });
  expect(await getReplay(tenant, replay)).toMatchObject({ done: 2, total: 2 });
});

test('cancelled events can be sent in bulk, and calling that off keeps their attempts', async () => {
  const { tenant, accept, addEndpoint, takeUp, claim } = await shopByHand();
  const discarded = await accept();
  await takeUp({ action: 'discard' });
  const endpointId = await addEndpoint();
  const dismissed = await accept();
  await answer(await claim(endpointId), 500);
  await takeUp({ action: 'dismiss' });
  expect(await resultsOf(tenant, await takeUp({ action: 'send', endpointId }))).toEqual({});

  const request = { action: 'send', endpointId, filter: { status: 'cancelled' } };
  const calledOff = await takeUp(request);
  expect(await cancelReplay(tenant, calledOff)).toMatchObject({ done: 0, total: 2 });
  expect(await resultsOf(tenant, calledOff)).toEqual({ skipped: [discarded, dismissed] });
  expect((await listDeliveries(tenant)).data).toMatchObject([{ eventId: dismissed, attemptCount: 1 }]);

  const replay = await takeUp(request);
  await answer(await claim(endpointId), 200);
  expect(await resultsOf(tenant, replay)).toEqual({ succeeded: [discarded, dismissed] });
});

test('a released event has succeeded only if it has at every endpoint', async () => {
  const { tenant, accept, addEndpoint, takeUp, claim } = await shopByHand();
  const [paid, refunded, other] = [
    await accept({ type: 'order.paid' }),
    await accept({ type: 'order.refunded' }),
    await accept({ type: 'customer.created' }),
  ];
  const orders = await addEndpoint({ eventTypes: ['order.*'] });
  const refunds = await addEndpoint({ eventTypes: ['order.refunded'] });
  const replay = await takeUp({ action: 'release', filter: { status: 'unrouted' } });

  await answer(await claim(orders), 200);
  expect(await resultsOf(tenant, replay)).toEqual({ succeeded: [paid], waiting: [refunded], skipped: [other] });
  await answer(await claim(refunds), 500);
  expect(await resultsOf(tenant, replay)).toEqual({ succeeded: [paid], failed: [refunded], skipped: [other] });
  for (const filter of [{ status: 'skipped' }, { status: 'unrouted', isFilteredOut: true }])
    expect((await listEvents(tenant, filter)).data).toMatchObject([{ id: other, status: 'skipped' }]);
  expect((await listEvents(tenant, { status: 'unrouted' })).data).toEqual([]);
});

test('the results of a long replay are counted in steps, each event once', async () => {
  const { tenant } = await shopByHand();
  const { id } = await insertReplay(tenant, { action: 'release', filter: {} }, { total: 7000, isExact: true }, db());
  await db().$executeRaw`
    INSERT INTO replay_rows SELECT ${id}, 'evt_' || event, 'ep_' || endpoint,
      CASE WHEN endpoint = 3 AND event % 7 = 0 THEN 'failed' ELSE 'succeeded' END
    FROM generate_series(1, 7000) event, generate_series(1, 3) endpoint`;
  expect((await getReplay(tenant, id)).results).toEqual({ succeeded: 6000, failed: 1000, skipped: 0, waiting: 0 });
});
