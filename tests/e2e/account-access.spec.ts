import { randomUUID } from 'node:crypto';
import { runRelevo } from '../support/command';
import { freePort } from '../support/ports';
import { PASSWORD, startRelevo } from '../support/relevo';
import { startGitHubStandIn, startOidcServer } from '../support/sign-in-providers';
import { startSmtpServer } from '../support/smtp-server';
import { button, confirm, expect, hydrated, test as base, submitCredentials } from './fixtures';

const newAddress = () => `${randomUUID()}@example.com`;
let smtp, oidc, github;

const test = base.extend({
  relevo: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads what a fixture needs from its pattern.
    async ({}, use) => {
      const PORT = String(await freePort());
      // Next takes this host for localhost unless it is told otherwise.
      const url = `http://127.0.0.1:${PORT}`;
      const servers = await Promise.all([startSmtpServer(), startOidcServer(url), startGitHubStandIn()]);
      [smtp, oidc, github] = servers;
      const relevo = await startRelevo({
        dashboard: true,
        env: { PORT, RELEVO_URL: url, ...smtp.env, ...oidc.env, ...github.env },
      });
      await use({ ...relevo, url });
      await Promise.all([relevo, ...servers].map((server) => server.close()));
    },
    { scope: 'worker', timeout: 180_000 },
  ],
});

async function signUp(page, email = newAddress()) {
  await page.goto('/sign-up');
  await submitCredentials(page, email);
  await expect(page).toHaveURL('/overview');
  return email;
}

async function continueWith(page, name, path = '/sign-in') {
  await page.context().clearCookies();
  await page.goto(path);
  await (await hydrated(button(page, `Continue with ${name}`))).click();
}

async function statusWith(cookies, url) {
  const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join('; ');
  return (await fetch(url, { headers: { cookie }, redirect: 'manual' })).status;
}

test('a new user confirms their address, changes their password, forgets it and resets it', async ({
  page,
  context,
  relevo,
}) => {
  const email = await signUp(page);
  const reminder = page.getByRole('link', { name: 'Confirm your address' });
  await expect(reminder).toBeVisible();
  const verification = await smtp.mailTo(email);
  // As a mail scanner does.
  await fetch(verification.link);
  await page.goto(verification.link);
  await (await hydrated(button(page, 'Confirm'))).click();
  await expect(page).toHaveURL('/overview');
  await expect(reminder).toBeHidden();

  const copiedCookies = await context.cookies();
  expect(await statusWith(copiedCookies, `${relevo.url}/events`)).toBe(200);
  await page.getByRole('link', { name: email }).click();
  await confirm(page, 'Change password', { 'Current password': PASSWORD, 'New password': 'a second password' });
  await expect(page.getByText('Password saved.')).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Account', exact: true })).toBeVisible();
  expect(await statusWith(copiedCookies, `${relevo.url}/events`)).toBe(307);
  expect(await statusWith(await context.cookies(), `${relevo.url}/events`)).toBe(200);

  await button(page, 'Sign out').click();
  await page.getByRole('link', { name: 'Forgot your password?' }).click();
  await expect(button(page, 'Send link')).toBeVisible();
  await page.getByLabel('E-mail').fill(email);
  await button(page, 'Send link').click();
  await expect(page.getByText('If that address has an account')).toBeVisible();
  const { link } = await smtp.mailTo(email, 2);
  await fetch(link);
  await page.goto(link);
  await (await hydrated(page.getByLabel('New password'))).fill('a third password');
  await button(page, 'Save and sign in').click();
  await expect(page).toHaveURL('/overview');
  await page.goto(link);
  await expect(page.getByText('This link no longer works')).toBeVisible();
});

test('a link from the operator names the account, and dies when the user deletes it', async ({ page, relevo }) => {
  const email = await signUp(page);
  const { stdout } = await runRelevo(['user', 'reset-link', '--email', email.toUpperCase()], { env: relevo.env });
  await page.goto(stdout.trim());
  await expect(page.getByText(`For ${email}.`)).toBeVisible();

  await page.goto('/account');
  await confirm(page, 'Delete account', { 'Current password': PASSWORD });
  await expect(page.getByText('Your account is deleted.')).toBeVisible();
  await expect(page).toHaveURL(/\/sign-in/);
  await page.goto(stdout.trim());
  await expect(page.getByText('This link no longer works')).toBeVisible();
});

test('OpenID Connect signs a newcomer up and returns to the page asked for, and a refusal there is explained', async ({
  page,
}) => {
  oidc.person = undefined;
  await continueWith(page, 'Acme ID');
  await expect(page.getByText('The sign-in was cancelled')).toBeVisible();

  oidc.person = { sub: randomUUID(), email: newAddress(), email_verified: true };
  await continueWith(page, 'Acme ID', '/account');
  await expect(page).toHaveURL('/account');
  await expect(page.getByRole('region', { name: oidc.person.email })).toContainText('Confirmed');
  await expect(page.getByRole('region', { name: 'Acme ID' })).toContainText('Connected');

  const primary = { email: oidc.person.email, primary: true, verified: false };
  github.person = { id: 1, emails: [primary] };
  await continueWith(page, 'GitHub');
  await expect(page.getByText('this provider is not connected to it')).toBeVisible();
  primary.verified = true;
  await continueWith(page, 'GitHub', '/sign-in?next=//localhost:1/');
  await expect(page).toHaveURL('/overview');
  await expect(page.getByRole('link', { name: oidc.person.email })).toBeVisible();
});

test('an unconfirmed account is joined to a provider only from inside', async ({ page, context }) => {
  oidc.person = { sub: randomUUID(), email: await signUp(page), email_verified: true };
  const cookies = await context.cookies();
  await continueWith(page, 'Acme ID');
  await expect(page.getByText('this provider is not connected to it')).toBeVisible();

  await context.addCookies(cookies);
  await page.goto('/account');
  const card = page.getByRole('region', { name: 'Acme ID' });
  await (await hydrated(button(card, 'Connect'))).click();
  await expect(card).toContainText('Connected');
});

test('a forwarded address that no trusted proxy wrote buys no more guesses', async ({ page }) => {
  await page.goto('/sign-in');
  const sent = page.waitForRequest((request) => request.postData()?.includes('@example.com'));
  await submitCredentials(page, newAddress());
  const request = await sent;
  await expect(page.getByText('the password is wrong')).toBeVisible();

  const answers = [];
  for (let guess = 2; guess <= 11; guess++) {
    const headers = { ...request.headers(), 'x-forwarded-for': `203.0.113.${guess}` };
    answers.push((await (await page.request.fetch(request, { headers })).text()).includes('Too many attempts'));
  }
  expect(answers).toEqual([...Array(9).fill(false), true]);
});

test('every page has the security headers, a page that is not found too, and no redirect leaves the site', async ({
  relevo,
}) => {
  for (const path of [
    '/',
    '/sign-in',
    '/reset-password',
    '/nowhere',
    '/api/nowhere',
    '/api/auth/session',
    '/in',
    '/_next/image',
  ]) {
    const { headers } = await fetch(relevo.url + path);
    expect(headers.get('content-security-policy'), path).toMatch(
      /^default-src 'none';(?!.*unsafe).*frame-ancestors 'none'/,
    );
    expect(headers.get('x-content-type-options'), path).toBe('nosniff');
    expect(headers.get('referrer-policy'), path).toBe('same-origin');
  }
  expect((await fetch(`${relevo.url}/api/health`)).headers.get('content-security-policy')).toContain(
    "default-src 'none'",
  );
  for (const method of ['GET', 'POST'])
    expect([404, 405]).toContain((await fetch(`${relevo.url}/api/auth/callback/credentials`, { method })).status);

  for (const path of [
    '//other.example/',
    '/%2Fother.example/',
    '/events',
    '/api/auth/callback/oidc?callbackUrl=https://other.example',
  ]) {
    const { headers } = await fetch(relevo.url + path, {
      redirect: 'manual',
      headers: { 'x-forwarded-host': 'other.example' },
    });
    expect(new URL(headers.get('location') ?? '', relevo.url).origin, path).toBe(relevo.url);
  }
});
