import { sendWebhook } from '../support/omnibuy';
import { button, expect, hydrated, section, shown, test } from './fixtures';
import { overflowing } from './overflowing';

const LONG = 'W'.repeat(100);
const WHOLE = { ratio: 1 };

test('the sidebar fits a small laptop, and on a phone long names and the toast hide nothing', async ({
  page,
  api,
  receiver,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const account = page.getByRole('link', { name: api.email });
  for (const item of [section(page, 'Overview'), section(page, 'Settings'), account, button(page, 'Sign out')])
    await expect(item).toBeInViewport(WHOLE);
  await page.setViewportSize({ width: 1280, height: 400 });
  await expect(account).toBeInViewport(WHOLE);

  const source = await api.post('/sources', { name: LONG });
  const endpoint = await api.post('/endpoints', { name: LONG, url: receiver.url, sourceIds: [source.id] });
  await api.post(`/endpoints/${endpoint.id}/pause`);
  await sendWebhook(source);
  await page.setViewportSize({ width: 360, height: 640 });
  for (const path of [
    '/overview',
    '/alerts',
    '/endpoints/new',
    `/deliveries?endpointId=${endpoint.id}&status=pending`,
  ]) {
    await page.goto(path);
    await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
    expect(await overflowing(page), path).toEqual([]);
  }
  await (await hydrated(button(page, 'Cancel…'))).click();
  await expect(page.getByRole('dialog')).toBeVisible();
  expect(await overflowing(page)).toEqual([]);

  await page.goto('/members');
  await (await hydrated(button(page, 'Invite'))).click();
  const link = shown(page, 'Invitation link');
  await expect(link).toBeInViewport(WHOLE);
  const [{ y, height }, toast] = [await link.boundingBox(), await button(page, 'Close').locator('..').boundingBox()];
  expect(y + height).toBeLessThan(toast.y);
});
