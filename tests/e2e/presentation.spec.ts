import { readFile } from 'node:fs/promises';
import { order, sendWebhook } from '../support/omnibuy';
import { button, expect, hydrated, section, test } from './fixtures';

test('markup in names, bodies, headers and responses stays text', async ({ page, api, receiver }) => {
  const markup = '</script><img src=x onerror=alert(1)><b>{count}</b>';
  receiver.answer = (_, response) => void response.writeHead(500, { 'content-type': 'text/html' }).end(markup);
  const source = await api.post('/sources', { name: markup });
  const endpoint = await api.post('/endpoints', { name: markup, url: receiver.url, sourceIds: [source.id] });
  const event = await sendWebhook(source, order({ id: markup, type: markup }), { 'x-omnibuy-note': markup });
  await sendWebhook({ ...source, secret: 'wrong' }, markup);
  await api.deliveryOnce(event.id, 'failed');

  for (const path of [
    'overview',
    'failed',
    'events',
    'rejections',
    `events/${event.id}`,
    `sources/${source.id}`,
    `endpoints/${endpoint.id}`,
  ]) {
    const response = await page.goto(`/${path}`);
    await expect(page.getByRole('main').getByText(markup).filter({ visible: true }).first()).toBeVisible();
    await expect(page.locator('img, b')).toHaveCount(0);
    expect(response.headers()['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'nonce-\w+' 'strict-dynamic';/,
    );
  }
});

test('a 10 MiB body is shown in part and downloads whole', async ({ page, api }) => {
  const { source } = await api.connect();
  const body = order({ notes: 'x'.repeat(10 * 2 ** 20 - 200) });
  const response = await page.goto(`/events/${(await sendWebhook(source, body)).id}`);
  await expect(page.getByText('Only the start is shown')).toBeVisible();
  expect((await response.body()).length).toBeLessThan(500_000);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download' }).click(),
  ]);
  expect((await readFile(await download.path())).equals(Buffer.from(body))).toBe(true);
});

test('a long log is paged, and a mistyped filter is named', async ({ page, api }) => {
  const { source } = await api.connect();
  await Promise.all(Array.from({ length: 53 }, () => sendWebhook(source)));
  await section(page, 'Events').click();
  await expect(page.locator('tbody tr')).toHaveCount(50);
  await page.getByRole('link', { name: 'Older' }).click();
  await expect(page.locator('tbody tr')).toHaveCount(3);

  await page.goto('/events?status=lost');
  await expect(page.getByText('Status is not valid.')).toBeVisible();
});

test('the theme follows the system until one is chosen, and the choice lasts', async ({ page }) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.goto('/');
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(10, 10, 11)');
  await (await hydrated(button(page, 'Light'))).click();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(250, 250, 250)');
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(250, 250, 250)');
});

test('on a phone the menu works by keyboard, and no page scrolls sideways', async ({ page, api, receiver }) => {
  const { source, endpoint } = await api.connect(`${receiver.url}/${'long'.repeat(40)}`);
  const event = await sendWebhook(source);
  await page.setViewportSize({ width: 360, height: 740 });
  await button(page, 'Menu').press('Enter');
  await page.getByRole('dialog').getByRole('link', { name: 'Deliveries' }).press('Enter');
  await expect(page.getByRole('heading', { name: 'Deliveries' })).toBeVisible();

  for (const path of [
    'overview',
    'deliveries',
    'endpoints',
    `events/${event.id}`,
    `sources/${source.id}`,
    `endpoints/${endpoint.id}`,
    `endpoints/${endpoint.id}/settings`,
  ]) {
    await page.goto(`/${path}`);
    await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(360);
  }
});

test.describe('in Mexico City', () => {
  test.use({ locale: 'es-MX', timezoneId: 'America/Mexico_City' });

  test('pages, errors and times are Spanish and local, until English is chosen', async ({ page, relevo }) => {
    await page.goto('/sign-up');
    await (await hydrated(page.getByLabel('Correo electrónico'))).fill(`maria.${relevo.env.PORT}@example.com`);
    await page.getByLabel('Contraseña').fill('corta');
    await button(page, 'Crear cuenta').click();
    await expect(page.getByText('El campo «Contraseña» debe tener al menos 8 caracteres.')).toBeVisible();
    await page.getByLabel('Contraseña').fill('una contraseña larga');
    await button(page, 'Crear cuenta').click();
    await expect(page.getByText('Primeros pasos')).toBeVisible();

    await page.getByRole('link', { name: 'Orígenes' }).click();
    const time = page.locator('time');
    const created = new Date(await time.getAttribute('datetime'));
    const local = { timeZone: 'America/Mexico_City', hour: 'numeric', minute: '2-digit', second: '2-digit' };
    await expect(time).toContainText(created.toLocaleTimeString('es-MX', local).replace(/\s[ap]\..*/, ''));
    await expect(time).toHaveText(/\d\s[ap]m$/);

    await button(page, 'Idioma y tema').click();
    await button(page, 'EN: English').click();
    await expect(page.getByRole('heading', { name: 'Sources' })).toBeVisible();
  });
});

test('the icon is where browsers look for it by themselves', async ({ request }) => {
  const answer = await request.get('/favicon.ico');
  expect([answer.status(), answer.headers()['content-type']]).toEqual([200, 'image/svg+xml']);
});
