import { readFile } from 'node:fs/promises';
import { order, sendWebhook } from '../support/omnibuy';
import { button, expect, hydrated, section, test } from './fixtures';

test("a night's outage is ended from the overview in two clicks", async ({ page, api, receiver }) => {
  const causes = [502, 502, 503];
  receiver.answer = ({ body }) => causes[JSON.parse(body).number % 3];
  const { source } = await api.connect(receiver.url);
  const sent = await Promise.all(Array.from({ length: 60 }, (_, number) => sendWebhook(source, order({ number }))));
  await expect.poll(() => api.all('/deliveries?status=failed')).toHaveLength(60);
  receiver.answer = 200;
  receiver.requests.length = 0;

  await page.goto('/overview');
  await expect(page.getByRole('group', { name: `60 deliveries have not reached ${receiver.url}` })).toBeVisible();
  await expect(page.getByRole('region', { name: receiver.url }).getByRole('listitem')).toContainText([
    /answered 502 since .+40 failed/,
    /answered 503 since .+20 failed/,
  ]);

  await (await hydrated(button(page, 'Retry all'))).click();
  await expect(page.getByText('60 deliveries will be retried')).toBeVisible();
  await button(page, 'Retry deliveries').click();

  await expect(page.getByText('Every event has been delivered')).toBeVisible();
  await expect(section(page, 'Failed')).toHaveText('Failed');
  expect(receiver.requests.map(({ headers }) => headers['webhook-id']).sort()).toEqual(sent.map(({ id }) => id).sort());

  await button(page, 'Show as a table').click();
  await expect(page.getByRole('region', { name: 'Traffic' }).getByRole('columnheader')).toHaveCount(7);
  await page.getByRole('link', { name: 'Delivered 60' }).click();
  await expect(page.locator('tbody tr').first()).toContainText('Succeeded');
  await section(page, 'Replays').click();
  await expect(page.getByRole('row', { name: 'Retry deliveries' })).toContainText(/Done.*60 succeeded/);
});

test.describe('in Bogotá', () => {
  test.use({ timezoneId: 'America/Bogota' });

  test('a log holds new rows back, is browsed by keyboard, and acts on a selection', async ({ page, api }) => {
    const { source } = await api.connect();
    for (const id of ['first', 'second', 'third']) await sendWebhook(source, order({ id }));
    const rows = page.locator('tbody tr');
    const panel = page.getByRole('region', { name: 'Details' });
    await page.goto('/events');
    await hydrated(rows.first());

    await sendWebhook(source, order({ id: 'late' }));
    await expect(page).toHaveURL(/top=evt_/);
    for (const key of ['j', 'ArrowDown', 'j', 'k', 'x']) await page.keyboard.press(key);
    await expect(panel).toContainText('"id": "second"');
    await expect(rows).toContainText(['third', 'second', 'first']);
    await expect(rows).toHaveCount(3);
    await page.keyboard.press('Escape');
    await expect(panel).toBeHidden();
    await button(page, '1 new').click();
    await expect(rows.first()).toContainText('late');

    await button(page, 'Discard…').click();
    await expect(page.getByText('1 event will be discarded')).toBeVisible();
    await button(page, 'Discard events').click();
    await expect.poll(() => api.all('/events?status=cancelled')).toMatchObject([{ externalId: 'second' }]);

    await button(page, 'More filters').click();
    await page.getByLabel('From (America/Bogota)').fill('2020-03-01T08:30');
    await page.getByLabel('Search').fill(' THIRD ');
    await page.getByLabel('Search').press('Enter');
    await expect(page).toHaveURL(/from=2020-03-01T13%3A30/);
    await expect(rows).toHaveCount(1);
    await expect(page.getByLabel('From (America/Bogota)')).toHaveValue('2020-03-01T08:30');

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'as CSV' }).click(),
    ]);
    expect((await readFile(await download.path(), 'utf8')).trim().split('\n')).toEqual([
      expect.stringContaining('externalId'),
      expect.stringContaining('third'),
    ]);

    await page.keyboard.press('j');
    await page.keyboard.press('Enter');
    await expect(page).toHaveURL(/events\/evt_/);
  });
});

/** Opens a log and runs its one-second timers once. Each refresh begins by asking whether the server is up. */
async function refreshesInASecond(page, path) {
  await page.goto(path);
  // The log's own timer starts in the same commit as those of its rows.
  await expect.poll(() => page.evaluate(() => window.timers.some(({ ms }) => ms === 4000))).toBe(true);
  return page.evaluate(() => {
    const { fetch } = window;
    let count = 0;
    window.fetch = (...request) => (count++, fetch(...request));
    for (const { tick, ms } of window.timers) if (ms === 1000) tick();
    return count;
  });
}

test('neither a search nor what waits for a paused endpoint is refreshed every second', async ({
  page,
  api,
  receiver,
}) => {
  receiver.answer = 502;
  const { source, endpoint } = await api.connect(receiver.url);
  await api.deliveryOnce((await sendWebhook(source)).id, 'failed');
  await api.post(`/endpoints/${endpoint.id}/pause`);
  await api.post('/replays', { action: 'retry' });
  await expect.poll(() => api.all('/deliveries')).toMatchObject([{ extraAttemptQueued: true }]);
  await page.addInitScript(() => {
    window.timers = [];
    window.setInterval = (tick, ms) => void window.timers.push({ tick, ms });
  });

  expect(await refreshesInASecond(page, '/deliveries')).toBe(0);
  await expect(page.getByText('The rest waits for a paused endpoint.')).toBeVisible();
  await expect(page.locator('tbody tr')).toContainText('Paused');

  receiver.answer = () => undefined;
  await api.post(`/endpoints/${endpoint.id}/resume`);
  expect(await refreshesInASecond(page, '/deliveries?q=order')).toBe(0);
  expect(await refreshesInASecond(page, '/deliveries')).toBeGreaterThan(0);
});

test('the side panel follows an event whose status stays the same', async ({ page, api, receiver }) => {
  receiver.answer = (_, response) => void response.writeHead(503, { 'retry-after': '7200' }).end();
  const { source } = await api.connect(receiver.url);
  const delivery = await api.deliveryOnce((await sendWebhook(source)).id, 'retrying');
  await section(page, 'Events').click();
  await page.locator('tbody').getByText('Pending').click();
  const attempts = page.getByRole('region', { name: 'Details' }).getByText('Your server answered 503');
  await expect(attempts).toHaveCount(1);
  await api.post(`/deliveries/${delivery.id}/retry`);
  await expect(attempts).toHaveCount(2);
});
