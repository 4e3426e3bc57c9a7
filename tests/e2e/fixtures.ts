import { test as base, expect } from '@playwright/test';
import { inngestBinary, NO_INNGEST, startInngest } from '../support/inngest-server';
import { startReceiver } from '../support/receiver';
import { PASSWORD, startRelevo } from '../support/relevo';
import { startAccountMaker } from './account-maker';
import { chromiumPath } from './chromium';

export { expect };

export async function submitCredentials(page, email, password = PASSWORD) {
  await (await hydrated(page.getByLabel('E-mail'))).fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByLabel('Password').press('Enter');
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const section = (page, name) => page.getByRole('navigation', { name: 'Menu' }).getByRole('link', { name });
/** Opens a tab of the source or endpoint on show. */
export async function openTab(page, name) {
  const tab = page.getByRole('navigation', { name: 'Parts of this' }).getByRole('link', { name });
  await tab.click();
  await expect(tab).toHaveAttribute('aria-current', 'page');
}
/** The text in a field that can be copied. */
export const shown = (page, name) => page.getByRole('group', { name, exact: true }).locator('code');

/** Waits until React has taken over the element. A click before that is lost, unless it submits a form. */
export async function hydrated(locator) {
  const isLive = (element) => Object.keys(element).some((key) => key.startsWith('__reactProps'));
  await expect.poll(() => locator.evaluate(isLive)).toBe(true);
  return locator;
}

/** Presses a button that opens a dialog, fills its fields and confirms. */
export async function confirm(page, name, fields = {}) {
  await (await hydrated(button(page, name))).click();
  const dialog = page.getByRole('dialog');
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
  await dialog.locator('[type=submit]').click();
  await expect(dialog).toBeHidden();
}

/* eslint-disable no-empty-pattern -- Playwright reads what a fixture needs from its pattern. */
export const test = base.extend({
  needsChromium: [
    async ({}, use) => {
      base.skip(!chromiumPath, 'No Chromium was found.');
      await use();
    },
    { auto: true },
  ],

  /** `dev` or `start` puts Relevo on a real Inngest server. */
  inngestMode: [undefined, { scope: 'worker', option: true }],

  relevo: [
    async ({ inngestMode }, use) => {
      base.skip(Boolean(inngestMode) && !inngestBinary, NO_INNGEST);
      const inngest = inngestMode && (await startInngest(inngestMode));
      const env = { RELEVO_RETRY_SCHEDULE: '50ms,50ms,50ms,50ms,50ms', ...inngest?.env };
      const relevo = await startRelevo({ dashboard: true, env });
      await use(relevo);
      await relevo.close();
      await inngest?.close();
    },
    { scope: 'worker', timeout: 180_000 },
  ],

  accountMaker: [
    async ({ relevo }, use) => {
      const maker = startAccountMaker(relevo);
      await use(maker);
      await maker.close();
    },
    { scope: 'worker' },
  ],

  baseURL: ({ relevo }, use) => use(relevo.url),

  async receiver({}, use) {
    const receiver = await startReceiver();
    await use(receiver);
    await receiver.close();
  },

  /** Fails its test on any console error, which is also how the browser reports a breach of the security policy. */
  async page({ page }, use) {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => (faults.push(`A script opened: ${dialog.message()}`), dialog.dismiss()));
    page.on('console', (message) => {
      const isNotFoundPage = message.text().includes('status of 404') && message.location().url === page.url();
      if (message.type() === 'error' && !isNotFoundPage) faults.push(`${message.text()} (${message.location().url})`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },

  /** The API client of a new account, as which the page is signed in. */
  async api({ accountMaker, page }, use) {
    const api = await accountMaker.create();
    await page.goto('/sign-in');
    await submitCredentials(page, api.email);
    await expect(page.getByRole('heading', { name: 'Overview' })).toBeVisible();
    await use(api);
  },
});
