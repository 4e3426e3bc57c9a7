import { order, sendWebhook } from '../support/omnibuy';
import { expect, test } from './fixtures';

test('the map shows gaps and each link’s events, and a large one can be searched', async ({ page, api, receiver }) => {
  const { source } = await api.connect(...Array(4).fill(receiver.url));
  await api.post('/endpoints', { name: 'Almacén', url: receiver.url, sourceIds: [source.id], eventTypes: ['refund'] });
  for (const type of ['refund', 'order.paid']) await sendWebhook(source, order({ type }));

  await page.reload();
  const map = page.getByRole('region', { name: 'Map' });
  await expect(map.getByRole('list', { name: 'Endpoints of OmniBuy' })).toContainText('No endpoint');
  await expect(map.getByRole('link', { name: '1 source without an endpoint' })).toBeVisible();
  await expect(map.getByRole('link', { name: '2 events in 24 hours. No trouble' })).toHaveCount(4);

  await map.getByRole('link', { name: '1 more endpoint' }).click();
  await page.getByRole('searchbox').fill('almacen');
  await page.getByRole('searchbox').press('Enter');
  await expect(page.getByRole('link', { name: 'in 24 hours' })).toHaveCount(1);
  await page.getByRole('link', { name: '1 event in 24 hours' }).click();
  await expect(page.locator('tbody tr')).toHaveText([/refund/]);
});
