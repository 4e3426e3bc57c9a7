import { sendWebhook } from '../support/omnibuy';
import { button, expect, hydrated, test } from './fixtures';

test('the rarer settings appear when wanted, and a saved password is kept but never shown', async ({
  page,
  api,
  receiver,
}) => {
  const { source, endpoint } = await api.connect(receiver.url);
  await page.goto(`/endpoints/${endpoint.id}/settings`);
  await expect(page.getByLabel('User name')).toHaveCount(0);
  await (await hydrated(button(page, 'More options'))).click();
  await page.getByLabel('User name').fill('shop');
  await page.getByLabel('Password').fill('hush-hush');
  await page.getByLabel('Append them').check();
  await page.getByLabel('Codes that count').fill('409, 3xx');
  await button(page, 'Save').click();
  await expect(page.getByText('a list of response codes')).toBeVisible();
  await page.getByLabel('Codes that count').fill('409, 302 ');
  await button(page, 'Save').click();

  await expect(page.getByText('Basic authentication is on')).toBeVisible();
  expect(await page.content()).not.toContain('hush-hush');
  await expect(page.getByLabel('Password')).toHaveValue('');
  await page.getByLabel('Name', { exact: true }).fill('Shop');
  await button(page, 'Save').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Shop');
  await sendWebhook({ ...source, url: `${source.url}/orders` });
  const authorization = `Basic ${btoa('shop:hush-hush')}`;
  expect(await receiver.received(1)).toMatchObject([{ path: '/hook/orders', headers: { authorization } }]);

  await page.getByLabel('Stop sending it').check();
  await button(page, 'Save').click();
  await expect(page.getByText('Basic authentication is on')).toBeHidden();
  expect(await api.all('/endpoints')).toMatchObject([{ auth: null, successStatuses: [302, 409] }]);
});

test("a redirect's advice counts its status as delivered in one click", async ({ page, api, receiver }) => {
  receiver.answer = 302;
  const { source } = await api.connect(receiver.url);
  const { id } = await sendWebhook(source);
  await api.deliveryOnce(id, 'failed');

  await page.goto(`/events/${id}`);
  await button(page, 'Count 302 as delivered').click();
  await expect(page.getByText('This endpoint now counts 302 as delivered')).toBeVisible();
  await api.deliveryOnce((await sendWebhook(source)).id, 'succeeded');

  // A server that has moved did nothing with the order.
  receiver.answer = 301;
  const moved = await sendWebhook(source);
  await api.deliveryOnce(moved.id, 'failed');
  await page.goto(`/events/${moved.id}`);
  await expect(page.getByText('Your server has not taken the event')).toBeVisible();
  await expect(button(page, 'Count 301 as delivered')).toHaveCount(0);
});
