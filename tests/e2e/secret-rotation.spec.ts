import { sendWebhook } from '../support/omnibuy';
import { button, confirm, expect, hydrated, test } from './fixtures';

const overlapsOn = (page) => page.getByRole('list', { name: 'Previous secrets' }).getByRole('listitem');

test('previous secrets are listed and ended, and the page says only what happened', async ({ page, api, receiver }) => {
  const { source, endpoint } = await api.connect(receiver.url);
  const dialog = page.getByRole('dialog');
  const statusWith = async (secret) => (await sendWebhook({ ...source, secret })).status;

  await page.goto(`/sources/${source.id}/connection`);
  await confirm(page, 'Rotate secret', { 'New secret': 'second' });
  await confirm(page, 'Rotate secret', { 'New secret': 'third' });
  await expect(overlapsOn(page)).toHaveCount(2);

  await button(overlapsOn(page).first(), 'End now').click();
  await button(dialog, 'End now').click();
  await expect(overlapsOn(page)).toHaveCount(1);
  expect([await statusWith(source.secret), await statusWith('second')]).toEqual([200, 401]);

  await (await hydrated(button(page, 'Rotate secret'))).click();
  await expect(dialog).toContainText('If your server checks OmniBuy’s signature, update it now.');
  await dialog.getByLabel('New secret').fill('third');
  await dialog.getByLabel('Keep the old secret valid for').selectOption('0s');
  await dialog.locator('[type=submit]').click();
  await expect(page.getByText('That is already the current secret. No previous secret is valid')).toBeVisible();
  await expect(overlapsOn(page)).toHaveCount(0);
  expect(await statusWith(source.secret)).toBe(401);

  await page.goto(`/endpoints/${endpoint.id}/signing`);
  await confirm(page, 'Rotate secret');
  await confirm(page, 'End now');
  await expect.poll(async () => (await api.get(`/endpoints/${endpoint.id}`)).previousSecrets).toEqual([]);
});
