import { expect, test, vi } from 'vitest';
import { createEndpoint } from '@/lib/endpoints/create-endpoint';
import { deleteEndpoint } from '@/lib/endpoints/delete-endpoint';
import { pauseEndpoint } from '@/lib/endpoints/pause-endpoint';
import { updateEndpoint } from '@/lib/endpoints/update-endpoint';
import { groupRows, rowsOf } from '@/lib/entry/dashboard/map-rows';
import { HOUR } from '@/lib/platform/duration';
import { createSource } from '@/lib/sources/create-source';
import { deleteSource } from '@/lib/sources/update-source';
import { readMap } from '@/lib/stats/map';
import { newTenant, receive, useLibraryOnFakeClock } from '../support/in-process';
import { order } from '../support/omnibuy';

useLibraryOnFakeClock(() => ({ RELEVO_INGEST_RATE: '100000' }));

const wait = (hours) => vi.setSystemTime(Date.now() + hours * HOUR);
const send = (source, count, fields = () => ({})) =>
  Promise.all(Array.from({ length: count }, (_, index) => receive(source, order(fields(index)))));

async function workspace() {
  const tenant = await newTenant();
  for (const { id } of (await readMap(tenant)).sources) await deleteSource(tenant, id);
  return {
    tenant,
    source: (name) => createSource(tenant, { name }),
    endpoint: (name, sources, more) =>
      createEndpoint(tenant, { name, url: 'http://127.0.0.1/', sourceIds: sources.map(({ id }) => id), ...more }),
    /** Each link by the names of its ends. */
    async links() {
      const { sources, endpoints, links } = await readMap(tenant);
      const nameOf = (id) => [...sources, ...endpoints].find((node) => node.id === id).name;
      return Object.fromEntries(links.map((link) => [`${nameOf(link.sourceId)}>${nameOf(link.endpointId)}`, link]));
    },
  };
}

test('a link counts only the day’s events that took it, and has only its own failures', async () => {
  const { tenant, source, endpoint, links } = await workspace();
  const [shop, till] = [await source('shop'), await source('till')];
  const all = await endpoint('all', [shop, till]);
  await endpoint('paid', [shop, till], { eventTypes: ['order.paid'] });
  await send(shop, 7);
  wait(24);
  await send(shop, 5, (index) => ({ type: index < 2 ? 'order.paid' : 'order.created' }));
  await send(shop, 1, () => ({ timestamp: 1 }));
  await endpoint('new', [shop]);
  // A filter cannot judge this, so that delivery fails at once.
  await receive(till, '{"type":', { 'content-type': 'application/json' });
  await pauseEndpoint(tenant, all.id);

  expect(await links()).toMatchObject({
    'shop>all': { events: 5, isEstimate: false, concerns: ['endpoint_paused'] },
    'till>all': { events: 1, concerns: ['endpoint_paused'] },
    'shop>paid': { events: 2, concerns: [] },
    'till>paid': { events: 1, concerns: ['deliveries_failed'] },
    'shop>new': { events: 0, concerns: [] },
  });
  expect((await readMap(tenant)).sources).toMatchObject([
    { name: 'shop', received: 6, concerns: ['events_held'] },
    { name: 'till', received: 1, concerns: [] },
  ]);
});

test('a busy source’s links are estimated through a change of filter, and a rare or quiet one is still counted', async () => {
  const { tenant, source, endpoint, links } = await workspace();
  const [busy, quiet] = [await source('busy'), await source('quiet')];
  await endpoint('all', [busy, quiet]);
  const changed = await endpoint('changed', [busy]);
  await endpoint('rare', [busy], { eventTypes: ['refund'] });
  await send(quiet, 3);
  await send(busy, 2, () => ({ type: 'refund' }));
  await send(busy, 598);
  wait(12);
  await updateEndpoint(tenant, changed.id, { eventTypes: ['order.paid'] });
  await send(busy, 600, (index) => ({ type: index % 4 ? 'order.created' : 'order.paid' }));

  const found = await links();
  expect(found).toMatchObject({
    'busy>all': { events: 1200, isEstimate: true },
    'busy>rare': { events: 2, isEstimate: false },
    'quiet>all': { events: 3, isEstimate: false },
  });
  expect(Math.abs(found['busy>changed'].events - 750)).toBeLessThan(30);
});

test('the map begins with trouble, then with what is not connected, and leaves out what was deleted', async () => {
  const { tenant, source, endpoint } = await workspace();
  const [idle, busy, lonely, paused, gone] = await Promise.all(
    ['idle', 'busy', 'lonely', 'paused', 'gone'].map(source),
  );
  await endpoint('a', [idle, busy, paused]);
  await endpoint('b', [paused]);
  await pauseEndpoint(tenant, (await endpoint('c', [paused])).id);
  await endpoint('orphan', [gone]);
  await deleteEndpoint(tenant, (await endpoint('deleted', [lonely])).id);
  await deleteSource(tenant, gone.id);
  await send(busy, 1);

  const drawn = groupRows(rowsOf(await readMap(tenant)), 2).map(({ source, rows, more }) => [
    source?.name,
    rows.map(({ endpoint }) => endpoint?.name),
    more,
  ]);
  expect(drawn).toEqual([
    ['paused', ['c', 'a'], 1],
    [undefined, ['orphan'], 0],
    ['lonely', [undefined], 0],
    ['busy', ['a'], 0],
    ['idle', ['a'], 0],
  ]);
});
