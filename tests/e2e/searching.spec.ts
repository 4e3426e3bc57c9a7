import { gzipSync } from 'node:zlib';
import { order, sendWebhook } from '../support/omnibuy';
import { button, expect, hydrated, test } from './fixtures';

test('an order is searched for, and its attempt shows the request of that time', async ({ page, api, receiver }) => {
  receiver.answer = (_, response) =>
    void response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('{"saved":true}'));
  const { source, endpoint } = await api.connect(receiver.url);
  const { id } = await sendWebhook(source, order({ id: 'wanted', invoice: 'INV/2026/7' }).replaceAll('/', '\\/'));
  await sendWebhook(source, order({ id: 'another' }));
  await api.deliveryOnce(id, 'succeeded');
  await api.patch(`/endpoints/${endpoint.id}`, { url: `${receiver.url}/moved` });

  await page.goto('/events');
  const search = await hydrated(page.getByRole('searchbox', { name: 'Search' }));
  await search.fill('INV/2026/7');
  await search.press('Enter');
  await expect(page.getByText('another')).toBeHidden();
  await expect(page.getByText('wanted')).toBeVisible();
  await expect(search).toBeFocused();
  await search.press('Escape');
  await expect(page.getByText('another')).toBeVisible();
  await page.goBack();
  await expect(search).toHaveValue('INV/2026/7');

  await button(page, 'More filters').click();
  await page.getByLabel(/^From/).pressSequentially('01042027');
  await button(page, 'Apply').click();
  await expect(page.getByRole('search').getByRole('alert')).toContainText('a time of day');

  await page.goto(`/events/${id}`);
  await page.getByText('First delivery').click();
  const request = page.getByRole('group', { name: 'Request', exact: true });
  await expect(request).toContainText(`POST ${receiver.url} Host:`);
  await expect(request).toContainText('X-OmniBuy-Signature: ***');
  await expect(page.getByRole('group', { name: 'Response' })).toContainText('"saved": true');
});

test('a path that can never match is refused beside its field, and the others work', async ({
  page,
  api,
  receiver,
}) => {
  const { source, endpoint } = await api.connect(receiver.url);
  await api.patch(`/sources/${source.id}`, { idPath: '$.meta.id', typePath: 'events[0].type' });
  await page.goto(`/endpoints/${endpoint.id}/routing`);
  await (await hydrated(button(page, 'Add condition'))).click();
  await page.getByLabel('Event types').fill('order created');
  await page.getByLabel('Path', { exact: true }).fill('items[-1].total');
  await page.getByLabel('Value').fill('403');
  await page.getByLabel('Value').press('Enter');
  await expect(page.getByLabel('Path', { exact: true })).toHaveAccessibleDescription(/positions from the end/);
  await page.getByLabel('Path', { exact: true }).fill('items[*].total');
  await page.getByLabel('Value').press('Enter');
  await expect.poll(async () => (await api.get(`/endpoints/${endpoint.id}`)).conditions).toHaveLength(1);

  const items = [{ total: '1.00' }, { total: '403.00' }];
  const { id } = await sendWebhook(
    source,
    JSON.stringify({ meta: { id: 7 }, events: [{ type: 'order created' }], items }),
  );
  expect(await api.deliveryOnce(id, 'succeeded')).toMatchObject({ externalId: '7', eventType: 'order created' });
});
