import { apiClient } from '../support/api';
import { button, confirm, expect, hydrated, section, shown, test } from './fixtures';

test('a read-only key is shown once, changes nothing, shows its use and can be revoked', async ({
  page,
  api,
  relevo,
}) => {
  await section(page, 'API keys').click();
  await page.getByLabel('Name').fill('Reports');
  await button(page, 'Create key').click();
  const key = await shown(page, 'Your new key').textContent();
  const reader = apiClient(relevo.url, key);
  const row = page.getByRole('row', { name: /Reports/ });
  await expect(row).toContainText('Never used');
  await expect(row).toContainText(api.email);
  await page.keyboard.press('Tab');
  await expect(button(page, 'Copy: Your new key')).toBeFocused();

  expect((await reader.get('/sources')).data).toMatchObject([{ url: null }]);
  expect((await reader.call('POST', '/sources', { name: 'No' })).status).toBe(403);
  await page.reload();
  expect(await page.content()).not.toContain(key);
  await expect(row).toContainText(/ago|now/);

  await (await hydrated(button(row, 'Revoke'))).click();
  await button(page.getByRole('dialog'), 'Revoke').click();
  await expect(page.getByText('Key revoked.')).toBeVisible();
  await expect(row).toBeHidden();
  expect([(await reader.call('GET', '/sources')).status, (await api.call('GET', '/sources')).status]).toEqual([
    401, 200,
  ]);

  await page.getByRole('link', { name: 'API reference' }).click();
  await page.getByText('Create a source', { exact: true }).click();
  await expect(page.locator('#createSource')).toContainText('"omnibuy" | ');
});

test('an alert channel is added and tested', async ({ page, api, receiver }) => {
  await section(page, 'Alerts').click();
  await confirm(page, 'Add channel', { 'URL or e-mail address': receiver.url });
  await button(page, 'Send test alert').click();

  expect(JSON.parse((await receiver.received(1))[0].body).text).toContain('Test alert');
  await expect(page.getByRole('link', { name: /^Test alert for/ })).toBeVisible();

  const silence = page.getByRole('region', { name: 'Silent sources' });
  await silence.getByLabel('OmniBuy').selectOption('3600');
  await button(silence, 'Save').click();
  await expect.poll(async () => Object.values((await api.get('/alerts/settings')).allowedSilence)).toEqual([3600]);
});

test('a channel that is down shows why and keeps its alerts in order, and older alerts are a page away', async ({
  page,
  api,
  receiver,
}) => {
  receiver.answer = (_, response) => void response.writeHead(503, { 'retry-after': '600' }).end();
  const { id } = await api.post('/alert-channels', { address: receiver.url, name: '#orders' });
  for (let count = 0; count < 11; count++) await api.post(`/alert-channels/${id}/test`);
  await expect
    .poll(async () => Date.parse((await api.all('/alert-channels'))[0].nextAttemptAt))
    .toBeGreaterThan(Date.now() + 60_000);
  await section(page, 'Alerts').click();
  const channels = page.getByRole('region', { name: 'Channels' });
  await expect(channels).toContainText(/#orders.*The last message failed.*503.*11 messages are kept/);
  await page.getByRole('link', { name: 'Older' }).click();
  await expect(page.getByText('Not sent yet to 1 recipient')).toHaveCount(1);

  await (await hydrated(button(page, 'Add channel'))).click();
  const address = page.getByLabel('URL or e-mail address');
  for (const [text, cause] of [
    ['hooks.example.com/x', /https:\/\//],
    [receiver.url, /already has the channel #orders/],
  ]) {
    await address.fill(text);
    await address.press('Enter');
    await expect(address).toHaveAccessibleDescription(cause);
  }
  await page.keyboard.press('Escape');

  const taken = [];
  receiver.answer = ({ headers }) => (taken.push(headers['webhook-id']), 200);
  await button(page, 'Send test alert').click();
  await expect.poll(() => taken.length).toBe(12);
  expect(taken).toEqual((await api.all('/alerts')).map(({ id }) => id).reverse());
  await expect(channels).toContainText('Last sent');
});
