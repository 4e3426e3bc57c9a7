import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { order, sendWebhook } from '../support/omnibuy';
import { until } from '../support/until';
import { idsOf, QUIET_MS, sendMany, waitOnce } from './shared';

/** An endpoint's own filter, order, limits and headers. */
export function routingSuite({ api, connected }) {
  async function configured(settings, answer) {
    const connection = await connected(answer);
    await api().patch(`/endpoints/${connection.endpoint.id}`, settings);
    return connection;
  }
  const ofOrder = async (source, orderId) => (await sendWebhook(source, order({ data: { order_id: orderId } }))).id;

  test('a filter passes events over, says why, and they can be sent later', async ({ expect }) => {
    const condition = { path: 'data.total', operator: 'atLeast', value: 100 };
    const { source, endpoint, receiver } = await configured({ eventTypes: ['order.*'], conditions: [condition] });
    const send = async (type, total) => (await sendWebhook(source, order({ type, data: { total } }))).id;
    const [taken, otherType, small] = [
      await send('order.paid', 100),
      await send('customer.new', 100),
      await send('order.paid', 99),
    ];

    expect(await api().get(`/events/${otherType}`)).toMatchObject({
      status: 'skipped',
      isFilteredOut: true,
      skips: { [endpoint.id]: { reason: 'type' } },
    });
    expect((await api().get(`/events/${small}`)).skips).toEqual({ [endpoint.id]: { reason: 'condition', condition } });
    await api().deliveryOnce(taken, 'succeeded');
    expect((await api().post(`/events/${small}/send`, { endpointId: endpoint.id })).skips).toEqual({});
    expect(idsOf(await receiver.received(2))).toEqual([taken, small]);
  });

  test('a retrying delivery holds back only its own key, until it is cancelled', async ({ expect }) => {
    const { source, receiver } = await configured({ orderingKey: 'data.order_id' }, waitOnce('3600'));
    const first = await ofOrder(source, 'a');
    const stuck = await api().deliveryOnce(first, 'retrying');
    receiver.answer = 200;
    const [second, third, otherOrder, keyless] = [
      await ofOrder(source, 'a'),
      await ofOrder(source, 'a'),
      await ofOrder(source, 'b'),
      await ofOrder(source),
    ];

    for (const id of [otherOrder, keyless]) await api().deliveryOnce(id, 'succeeded');
    await sleep(QUIET_MS);
    expect(receiver.requests).toHaveLength(3);
    expect(await api().deliveryOnce(third, 'pending')).toMatchObject({
      orderKey: 'a',
      waitsForEventId: first,
      nextAttemptAt: null,
    });

    await api().post('/replays', { action: 'cancel', filter: { ids: [stuck.id] } });
    expect(idsOf(await receiver.received(5)).slice(3)).toEqual([second, third]);
  });

  test('a failed delivery lets the next of its key go, and a replay keeps their order', async ({ expect }) => {
    const { source, endpoint, receiver } = await configured({ orderingKey: 'data.order_id' }, 500);
    const ids = [await ofOrder(source, 7), await ofOrder(source, '7')];
    await api().deliveryOnce(ids[1], 'failed');
    expect(idsOf(receiver.requests.splice(0))).toEqual(ids.flatMap((id) => Array(6).fill(id)));

    receiver.answer = () => sleep(200, 200);
    await api().post('/replays', { action: 'retry', filter: { endpointId: endpoint.id } });
    const [one, other] = await receiver.received(2);
    expect(idsOf([one, other])).toEqual(ids);
    expect(other.at - one.at).toBeGreaterThanOrEqual(199);
  });

  test('a concurrency limit is used and never passed', async ({ expect }) => {
    let [underWay, most] = [0, 0];
    const { source, receiver } = await configured({ concurrencyLimit: 3 }, async () => {
      most = Math.max(most, ++underWay);
      await until(() => most >= 3).then(() => sleep(20));
      underWay--;
      return 200;
    });
    await sendMany(source, 30);
    await receiver.received(30);
    expect(most).toBe(3);
  });

  test('forty endpoints with one URL all get an event, but no more than 32 at once', async ({ expect }) => {
    let [underWay, most] = [0, 0];
    const { source, receiver } = await connected(async () => {
      most = Math.max(most, ++underWay);
      await until(() => most >= 32).then(() => sleep(100));
      underWay--;
      return 200;
    });
    for (let added = 1; added < 40; added++)
      await api().post('/endpoints', { url: receiver.url, sourceIds: [source.id] });
    await sendWebhook(source);
    await receiver.received(40);
    expect(most).toBe(32);
  });

  test('a rate limit spreads the attempts', async ({ expect }) => {
    const { source, receiver } = await configured({ rateLimit: 10 });
    const start = Date.now();
    await sendMany(source, 15);
    // The first may go 20 ms early.
    (await receiver.received(15)).forEach(({ at }, index) =>
      expect(at - start).toBeGreaterThanOrEqual(index * 100 - 21),
    );
  });

  test('custom headers are sent, and only their names are shown', async ({ expect }) => {
    const { source, endpoint, receiver } = await configured({ headers: { ' Authorization': 'Bearer hush ' } });
    await sendWebhook(source);
    expect((await receiver.received(1))[0].headers.authorization).toBe('Bearer hush');

    const shown = await api().get(`/endpoints/${endpoint.id}`);
    expect([shown.headerNames, JSON.stringify(shown).includes('hush')]).toEqual([['authorization'], false]);
    for (const [headers, code] of [
      [{ Host: 'a' }, 'header_reserved'],
      [{ a: 'b\r\nc: d' }, 'header_invalid'],
    ]) {
      expect(await api().call('PATCH', `/endpoints/${endpoint.id}`, { headers })).toMatchObject({
        status: 422,
        body: { error: { code } },
      });
    }
  });
}
