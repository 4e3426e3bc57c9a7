import { order, sendWebhook } from '../support/omnibuy';
import { button, expect, hydrated, section, test } from './fixtures';
import { dashboardPaths, findLinkedCounts, wrongCounts } from './linked-counts';

const times = (count, send) => Promise.all(Array.from({ length: count }, (_, index) => send(index)));

test('every linked count, on every page and in every alert, leads to as many rows, also once they are fixed', async ({
  page,
  api,
  receiver,
  accountMaker,
}) => {
  const sizeOf = async (path) => (await api.all(path)).length;
  receiver.answer = ({ path, body }, response) => {
    if (path.endsWith('busy')) return void response.writeHead(503, { 'retry-after': '7200' }).end();
    return path.endsWith('down') ? JSON.parse(body).answer : 200;
  };
  const shop = await api.connect(`${receiver.url}/down`, `${receiver.url}/up`);
  const [down] = shop.endpoints;
  const { id: eventId } = await sendWebhook(shop.source, order({ id: 'reused', answer: 200 }));
  await api.post(`/deliveries/${(await api.deliveryOnce(eventId, 'succeeded')).id}/resend`);
  await expect.poll(() => sizeOf('/deliveries?status=succeeded')).toBe(2);
  await receiver.received(3);
  await times(3, (index) => sendWebhook(shop.source, order({ answer: index ? 500 : 502 })));

  const warehouse = await api.connect(`${receiver.url}/busy`);
  await times(5, () => sendWebhook(warehouse.source));
  await expect.poll(() => sizeOf(`/deliveries?status=retrying&endpointId=${warehouse.endpoint.id}`)).toBe(5);
  await api.post(`/endpoints/${warehouse.endpoint.id}/pause`);
  await times(25, () => sendWebhook(warehouse.source));

  const [unconnected, deleted] = [await api.connect(), await api.connect()];
  await times(3, (index) => sendWebhook((index ? unconnected : deleted).source));
  await api.delete(`/sources/${deleted.source.id}`);
  await times(2, () => sendWebhook(shop.source, order({ timestamp: 1 })));
  await times(2, (total) => sendWebhook(shop.source, order({ id: 'reused', total })));
  await times(3, () => sendWebhook({ ...shop.source, secret: 'wrong' }));
  await times(4, (index) => sendWebhook(shop.source, order(), { 'x-omnibuy-signature': index ? '' : 'x' }));
  await expect.poll(() => sizeOf('/deliveries?status=failed')).toBe(3);

  const paths = dashboardPaths({
    sources: [shop.source.id],
    endpoints: [down.id],
    events: [eventId],
    rejections: [(await api.all('/rejections'))[0].id],
  });
  const asLink = ({ kind, url, count }) => {
    return { on: kind, href: new URL(url).searchParams.get('next'), shown: String(count), count, countOf: 'rows' };
  };
  async function expectTrueCounts(paths) {
    const told = [...(await api.all('/alerts')), ...(await api.get('/stats/attention')).concerns]
      .filter(({ count }) => count > 0)
      .map(asLink);
    const links = await findLinkedCounts(page, paths);
    expect(await wrongCounts(page, api, [...links, ...told])).toEqual([]);
    return links.map(({ shown }) => shown).join('\n');
  }

  await expect
    .poll(async () => {
      await accountMaker.watchIncidents();
      return (await api.all('/alerts')).map(({ kind, count }) => `${kind} ${count}`).sort();
    })
    .toEqual([
      'deliveries_failed 3',
      'endpoint_failing 3',
      'endpoint_failing 30',
      'endpoint_paused 30',
      'events_held 2',
      'events_unrouted 1',
      'events_unrouted 2',
      'ids_reused 2',
      'signatures_rejected 3',
      'signatures_unusable 4',
    ]);
  expect(await expectTrueCounts([...paths, `/endpoints/${warehouse.endpoint.id}`])).toMatch(
    /is paused, and 30 deliveries have not reached it/,
  );

  await page.goto('/overview');
  const paused = page.getByRole('region', { name: warehouse.endpoint.url, exact: true });
  await expect(paused.getByRole('listitem')).toContainText([/5 waiting for the pause/, /25 waiting for the pause/]);
  await paused.getByRole('link', { name: 'Review' }).click();
  await expect(page.getByRole('row', { name: 'Waiting until the endpoint is resumed' })).toHaveCount(30);
  await section(page, 'Failed').click();
  await expect(page.getByRole('group', { name: '5 deliveries wait' })).not.toContainText('by itself');

  receiver.answer = 200;
  await api.post('/replays', { action: 'retry', filter: { endpointId: down.id, statusCode: 500 } });
  await api.post('/replays', { action: 'dismiss', filter: { statusCode: 502 } });
  await api.post(`/endpoints/${warehouse.endpoint.id}/resume`);
  await expect.poll(() => sizeOf('/deliveries?status=undelivered')).toBe(0);
  await expect.poll(async () => (await api.all('/replays')).filter(({ finishedAt }) => !finishedAt)).toEqual([]);
  expect(await expectTrueCounts(['/overview', '/replays', '/alerts'])).toMatch(/Failed 3/);
});

test('the checklist connects the source that was added, even past an endpoint of another one', async ({
  page,
  api,
  receiver,
}) => {
  const [omnibuy] = await api.all('/sources');
  const other = await api.post('/endpoints', { url: `${receiver.url}/other`, sourceIds: [omnibuy.id] });
  await api.deliveryOnce((await api.post(`/endpoints/${other.id}/test`)).eventId, 'succeeded');
  const source = await api.post('/sources', { name: 'Second shop' });
  await sendWebhook(source);

  await page.reload();
  await expect(page.getByText('1 of 3 done')).toBeVisible();
  await expect(page.getByText('No endpoint receives the events of Second shop')).toBeVisible();
  await page.getByRole('region', { name: 'Get started' }).getByRole('link', { name: 'Add endpoint' }).click();
  await (await hydrated(page.getByLabel('URL'))).fill(receiver.url);
  await button(page, 'Add endpoint').click();
  await expect(page.getByRole('heading', { name: receiver.url })).toBeVisible();

  await section(page, 'Overview Needs attention').click();
  await button(page, 'Send it now').click();
  await expect(page.getByText('Nothing needs your attention')).toBeVisible();
  await expect(page.getByText('Get started')).toBeHidden();
  await expect(section(page, 'Overview')).toHaveAccessibleName('Overview');
  expect(receiver.requests.at(-1).path).toBe('/hook');
});
