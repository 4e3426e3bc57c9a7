import { addressOf, query } from '../support/database';
import { sendWebhook } from '../support/omnibuy';
import { button, confirm, expect, hydrated, openTab, section, shown, test } from './fixtures';

test('a refused endpoint names the cause beside its field and keeps what was typed', async ({ page, api }) => {
  await page.goto('/endpoints/new');
  const url = page.getByLabel('URL', { exact: true });
  await (await hydrated(page.getByLabel('Name'))).fill('Warehouse');
  await button(page, 'Add endpoint').click();
  await expect(url).toHaveAccessibleDescription('URL is required.');

  await url.fill('shop.example/hook');
  await url.press('Enter');
  await expect(url).toHaveAccessibleDescription(/starts with https:\/\//);
  await expect(url).toHaveValue('shop.example/hook');
  await expect(page.getByLabel('Name')).toHaveValue('Warehouse');
  expect((await api.get('/endpoints')).data).toEqual([]);
});

test('an endpoint is paused, resumed, edited, sent an event again and deleted', async ({ page, api, receiver }) => {
  const { source, endpoint } = await api.connect(receiver.url);
  await page.goto(`/endpoints/${endpoint.id}/settings`);
  await button(page, 'Pause').click();
  await expect(page.getByText('is paused')).toBeVisible();
  const event = await sendWebhook(source);
  await page.getByLabel('URL', { exact: true }).fill(`${receiver.url}/new`);
  await button(page, 'Save').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(`${receiver.url}/new`);
  await openTab(page, 'Activity');
  await button(page, 'Resume').click();
  await expect(page.locator('tbody tr')).toContainText('Succeeded');

  await page.goto(`/events/${event.id}`);
  await confirm(page, 'Resend');
  await expect(page.getByText('Manual attempt')).toBeVisible();
  expect(receiver.requests.map(({ path }) => path)).toEqual(['/hook/new', '/hook/new']);

  await page.getByRole('link', { name: receiver.url }).click();
  await openTab(page, 'Settings');
  await confirm(page, 'Delete endpoint');
  await expect(page.getByText('No endpoints yet')).toBeVisible();
});

test('a source is added, given a new secret and relay URL, and deleted', async ({ page, api }) => {
  await section(page, 'Sources').click();
  await page.getByRole('link', { name: 'Add source' }).click();
  await page.getByLabel('Name').fill('Outlet');
  await page.getByLabel('Secret').fill('first-secret');
  await button(page, 'Add source').click();
  const old = { url: await shown(page, 'Relay URL').innerText(), secret: 'first-secret' };

  await confirm(page, 'Rotate secret', { 'New secret': 'second-secret' });
  await expect(page.getByText('A previous secret stays valid until')).toBeVisible();
  for (const secret of ['first-secret', 'second-secret'])
    expect((await sendWebhook({ ...old, secret })).status).toBe(200);

  await confirm(page, 'Replace relay URL');
  await expect(shown(page, 'Relay URL')).not.toHaveText(old.url);
  expect((await sendWebhook(old)).status).toBe(404);

  await openTab(page, 'Settings');
  await confirm(page, 'Delete source');
  await expect(page).toHaveURL('/sources');
  expect((await api.get('/sources')).data.map(({ name }) => name)).toEqual(['OmniBuy']);

  await section(page, 'Overview').click();
  await page.getByRole('group', { name: '2 events from a deleted source' }).getByRole('link').click();
  await expect(page.getByLabel('Source', { exact: true })).toHaveValue(/^src_/);
  await page.locator('tbody').getByRole('link').first().click();
  await expect(page.getByText('1 event from a deleted source')).toBeVisible();
  await expect(page.getByRole('link', { name: 'Add endpoint' })).toBeHidden();
  await confirm(page, 'Discard…');
  await expect(page.getByText('from a deleted source')).toBeHidden();
  expect((await api.all('/events')).map(({ status }) => status)).toEqual(['cancelled', 'unrouted']);
});

test('a secret reaches the browser only when it is revealed or copied', async ({ page, api, receiver }) => {
  const { source, endpoint } = await api.connect(receiver.url);
  for (const [path, secret] of [
    [`/sources/${source.id}/connection`, source.secret],
    [`/endpoints/${endpoint.id}/signing`, endpoint.secret],
  ]) {
    const response = await page.goto(path);
    expect(await response.text()).not.toContain(secret);
    await (await hydrated(button(page, 'Copy: Secret'))).click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(secret);
    await button(page, 'Reveal: Secret').click();
    await expect(shown(page, 'Secret')).toHaveText(secret);
    await confirm(page, 'Rotate secret');
    await expect(shown(page, 'Secret')).toContainText('•••');
  }
});

test('the checklist stays away from a workspace that was set up and has outlived its events', async ({
  page,
  api,
  relevo,
  receiver,
}) => {
  const backdate = `UPDATE workspaces SET created_at = created_at - interval '31 days' WHERE id = $1`;
  await query(await addressOf(relevo.database), backdate, [api.workspaceId]);
  await page.reload();
  await expect(page.getByText('0 of 3 done')).toBeVisible();
  await api.connect(receiver.url);
  await page.reload();
  await expect(page.getByText('Nothing needs your attention')).toBeVisible();
  await expect(page.getByText('Get started')).toBeHidden();
});
