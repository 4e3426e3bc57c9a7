import { order, sendWebhook } from '../support/omnibuy';
import { button, confirm, expect, hydrated, openTab, section, shown, test } from './fixtures';

/** Playwright keeps every page focused, so the browser itself never sends this. */
const returnToTab = (page) => page.evaluate(() => dispatchEvent(new Event('focus')));

// The pages' own timer would hide what these tests are about.
test.beforeEach(({ page }) => page.addInitScript(() => (window.setInterval = () => 0)));

test('a form saves only what was changed, and shows a conflict without losing what was typed', async ({
  page,
  api,
  receiver,
}) => {
  const path = `/endpoints/${(await api.connect(receiver.url)).endpoint.id}`;
  const [url, name, rate] = ['URL', 'Name', 'Rate limit'].map((label) => page.getByLabel(label, { exact: true }));
  await page.goto(`${path}/settings`);

  await (await hydrated(name)).fill('Mine');
  await api.patch(path, { url: `${receiver.url}/moved` });
  await name.press('Enter');
  await expect(url).toHaveValue(`${receiver.url}/moved`);
  await expect(name).toBeFocused();
  expect(await api.get(path)).toMatchObject({ name: 'Mine', url: `${receiver.url}/moved` });

  await name.fill('Mine again');
  await rate.fill('7');
  await api.patch(path, { name: 'Theirs', concurrencyLimit: 3 });
  await returnToTab(page);
  await expect(page.getByText('These settings were changed elsewhere')).toBeVisible();
  await button(page, 'Save').click();
  await expect(name).toHaveAccessibleDescription('Changed meanwhile to: Theirs');
  await expect(button(page, 'Save mine anyway')).toBeInViewport();
  expect(await api.get(path)).toMatchObject({ name: 'Theirs', rateLimit: null });
  await button(page, 'Save mine anyway').click();
  await expect(page.getByLabel('Concurrency limit')).toHaveValue('3');
  expect(await api.get(path)).toMatchObject({ name: 'Mine again', rateLimit: 7, concurrencyLimit: 3 });

  await rate.fill('8');
  await api.patch(path, { rateLimit: 9 });
  await button(page, 'Save').click();
  await button(page, 'Discard my changes').click();
  await expect(rate).toHaveValue('9');
  await api.patch(path, { rateLimit: 10 });
  await returnToTab(page);
  await expect(rate).toHaveValue('10');

  await page.setViewportSize({ width: 360, height: 480 });
  await url.fill('shop.example');
  await button(page, 'Save').click();
  await expect(page.getByText('Enter a full address')).toBeInViewport({ ratio: 1 });
  await page.goto('/alerts');
  await (await hydrated(button(page, 'Add channel'))).click();
  await page.getByLabel('Address').fill('hooks.example/alerts');
  await page.getByRole('dialog').locator('[type=submit]').click();
  await expect(page.getByLabel('Address')).toHaveAccessibleDescription(/^Enter a full address/);
  await expect(page.getByText('Enter a full address')).toBeInViewport({ ratio: 1 });
});

test('Back, a link and a tab that is returned to show the present state, also after deletions', async ({
  page,
  api,
  receiver,
}) => {
  const { source, endpoint } = await api.connect(receiver.url);
  const path = `/endpoints/${endpoint.id}`;
  await api.post(`${path}/pause`);
  await Promise.all([sendWebhook(source), sendWebhook(source)]);

  await page.goto(`${path}/signing`);
  await (await hydrated(button(page, 'Reveal: Secret'))).click();
  await expect(shown(page, 'Secret')).toHaveText(endpoint.secret);
  await api.post(`${path}/rotate-secret`);
  await returnToTab(page);
  await expect(shown(page, 'Secret')).toContainText('•••');

  await sendWebhook(source, order({ timestamp: 1 }));
  await openTab(page, 'Samples');
  await expect(section(page, 'Held')).toContainText('1');
  await api.post(`${path}/end-overlap`);
  await page.goBack();
  await expect(shown(page, 'Secret')).toBeVisible();
  await expect(page.getByText('A previous secret stays valid')).toBeHidden();

  await page.goto(`/sources/${source.id}/settings`);
  await (await hydrated(button(page, 'Delete source'))).click();
  await expect(page.getByRole('dialog')).toContainText(
    `1 endpoint has no other source, and will receive nothing${receiver.url}`,
  );
  await button(page.getByRole('dialog'), 'Delete source').click();
  await expect(page).toHaveURL('/sources');
  await page.goBack();
  await expect(page.getByText('Page not found')).toBeVisible();

  await page.goto(`${path}/settings`);
  await expect(page.getByText('Receives nothing', { exact: true })).toBeVisible();
  await expect(page.getByLabel('URL', { exact: true })).toHaveValue(receiver.url);
  await confirm(page, 'Delete endpoint');
  await expect(page.getByText('Endpoint deleted. 2 deliveries are cancelled.')).toBeVisible();

  await expect(page.getByText('No endpoints yet')).toBeVisible();
  await section(page, 'API keys').click();
  await page.getByLabel('Name').fill('Reports');
  await button(page, 'Create key').click();
  await expect(shown(page, 'Your new key')).toBeVisible();
  await button(page.getByRole('row', { name: 'Reports' }), 'Revoke').click();
  await button(page.getByRole('dialog'), 'Revoke').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page.getByText('Your new key')).toBeHidden();
});
