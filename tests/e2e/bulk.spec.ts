import { readFile } from 'node:fs/promises';
import { order, sendWebhook } from '../support/omnibuy';
import { button, confirm, expect, hydrated, test } from './fixtures';

const rows = (page) => page.locator('tbody tr');
const tick = async (page, name) => (await hydrated(page.getByRole('checkbox', { name }).first())).check();

test('a retry in bulk tells what failed again, and the logs name its endpoint even once that is deleted', async ({
  page,
  api,
  receiver,
}) => {
  receiver.answer = 500;
  const { source, endpoint } = await api.connect(receiver.url);
  await api.call('PATCH', `/endpoints/${endpoint.id}`, { name: 'Warehouse' });
  await Promise.all(['a', 'b', 'c'].map((id) => sendWebhook(source, order({ id: `order-${id}` }))));
  await expect.poll(() => api.all('/deliveries?status=failed')).toHaveLength(3);
  await page.goto('/events');
  await expect(rows(page)).toHaveText(Array(3).fill(/Warehouse · Failed/));

  receiver.answer = ({ body }, response) => response.writeHead(body.includes('order-b') ? 200 : 500).end();
  await page.goto('/failed');
  await confirm(page, 'Retry…');
  const outcome = page.getByRole('group', { name: 'Retry deliveries: finished' });
  await expect(outcome.getByRole('link')).toHaveText(['1 succeeded', '2 failed again']);
  await outcome.getByRole('link', { name: '1 succeeded' }).click();
  await expect(rows(page)).toHaveText([/order-b/]);
  await button(page, 'Hide this result').click();
  await expect(outcome).toBeHidden();

  await api.call('PATCH', `/endpoints/${endpoint.id}`, { eventTypes: ['refund.*'] });
  const skipped = await sendWebhook(source);
  await api.call('DELETE', `/endpoints/${endpoint.id}`);
  await page.goto(`/events/${skipped.id}`);
  await expect(page.getByRole('main')).toContainText(/Skipped.*Warehouse \(deleted\).*order\.created/);
});

test('releasing, exporting and dismissing keep to the ticked rows', async ({ page, api, receiver }) => {
  const { source } = await api.connect(receiver.url);
  for (const id of ['late-1', 'late-2']) await sendWebhook(source, order({ id, timestamp: '2020-01-01T00:00:00Z' }));
  for (const body of ['junk 1', 'junk 2', 'junk 3']) await fetch(source.url, { method: 'POST', body });

  await page.goto('/rejections');
  await tick(page, 'Select The signature');
  await confirm(page, 'Dismiss…');
  await expect(rows(page)).toHaveCount(2);
  await confirm(page, 'Dismiss…');
  await expect(page.getByText('No rejections')).toBeVisible();

  await page.goto('/held');
  await tick(page, 'Select late-1');
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Export the selection (1) as CSV' }).click();
  const [, ...lines] = (await readFile(await (await download).path(), 'utf8')).trim().split('\n');
  expect(lines).toEqual([expect.stringMatching(new RegExp(`"late-1".*"${source.name}"`))]);

  await confirm(page, 'Release…');
  await expect(page.getByRole('group', { name: 'Release events: finished' })).toContainText('1 succeeded');
  await expect(rows(page)).toHaveText([/late-2/]);

  await page.context().clearCookies();
  await page.getByRole('link', { name: 'Export all that match as CSV' }).click();
  await expect(page.getByText('You are signed out, so nothing was exported.')).toBeVisible();
});
