import { createHmac } from 'node:crypto';
import { button, expect, hydrated, openTab, shown, test } from './fixtures';

async function beginSource(page, provider) {
  await page.goto('/sources/new');
  await (await hydrated(page.getByRole('radio', { name: provider }))).check();
  await page.getByLabel('Name').fill('Payments');
}

const post = (url, headers, body) => fetch(url, { method: 'POST', headers, body });
const hex = (algorithm, secret, text) => createHmac(algorithm, secret).update(text).digest('hex');

test('a Stripe source gives its URL, asks for the secret, and recovers what came meanwhile', async ({ page, api }) => {
  await beginSource(page, 'Stripe');
  await button(page, 'Add source').click();
  const url = await shown(page, 'Relay URL').innerText();
  await expect(page.getByText('Stripe cannot reach this URL yet')).toBeVisible();
  await expect(page.getByRole('main')).not.toContainText('OmniBuy');
  const [body, now] = ['{"id":"evt_1","type":"charge.succeeded"}', Math.floor(Date.now() / 1000)];
  await post(url, { 'stripe-signature': `t=${now},v1=${hex('sha256', 'whsec_issued', `${now}.${body}`)}` }, body);

  await page.getByLabel('Secret from Stripe').fill('sk_test_123');
  await button(page, 'Save secret').click();
  await expect(page.getByText('Stripe’s signing secret starts with whsec_')).toBeVisible();
  await page.getByLabel('Secret from Stripe').fill('whsec_issued');
  await button(page, 'Save secret').click();

  await expect(page.getByText('Secret saved. Checked 1 request. 1 became an event.')).toBeVisible();
  await expect(shown(page, 'Secret')).toContainText('•••');
  expect((await api.get('/events')).data).toMatchObject([{ type: 'charge.succeeded' }]);
});

test("another sender's HMAC is described in a form, and changed later", async ({ page, api }) => {
  await beginSource(page, 'Other HMAC');
  await page.getByLabel('Secret').fill('shared');
  await page.getByLabel('Signature header').fill('X Acme');
  await page.getByLabel('Algorithm').selectOption('SHA-512');
  await button(page, 'Add source').click();
  await expect(page.getByText('Signature header is not valid')).toBeVisible();
  await page.getByLabel('Signature header').fill('X-Acme-Signature');
  await button(page, 'Add source').click();
  const url = await shown(page, 'Relay URL').innerText();

  await openTab(page, 'Settings');
  await page.getByLabel('Type header').fill('X-Acme-Topic');
  await button(page, 'Save').click();
  await expect(page.getByText('Saved.', { exact: true })).toBeVisible();

  await post(url, { 'x-acme-signature': hex('sha512', 'shared', '{}'), 'x-acme-topic': 'stock.low' }, '{}');
  expect((await api.get('/events')).data).toMatchObject([{ type: 'stock.low' }]);
});
