import { PASSWORD } from '../support/relevo';
import { button, confirm, expect, hydrated, openTab, section, shown, test } from './fixtures';

test('an owner invites a viewer by link, who is offered no change, and then removes them', async ({
  page,
  api,
  browser,
  receiver,
}) => {
  const { source } = await api.connect(receiver.url);
  await section(page, 'Members').click();
  await page.getByLabel('Role').selectOption('Viewer');
  await button(page, 'Invite').click();
  const link = await shown(page, 'Invitation link').innerText();

  const guest = await browser.newPage();
  await guest.goto(link);
  await (await hydrated(guest.getByLabel('E-mail'))).fill(`guest-${api.email}`);
  await guest.getByLabel('Password').fill(PASSWORD);
  await button(guest, 'Create account and join').click();
  await section(guest, 'Sources').click();
  await expect(guest.getByRole('link', { name: source.name })).toBeVisible();
  await expect(guest.getByRole('link', { name: 'Add source' })).toBeHidden();
  await guest.getByRole('link', { name: source.name }).click();
  await openTab(guest, 'Connection');
  await expect(shown(guest, 'Relay URL')).toHaveText('Hidden from viewers');
  await expect(guest.getByRole('main').getByRole('button')).toHaveCount(0);
  await openTab(guest, 'Settings');
  await expect(guest.getByLabel('Name')).toBeDisabled();
  await expect(guest.getByRole('main').getByRole('button')).toHaveCount(0);

  // On a page of ours, a refresh could take the guest away before the next step does.
  await guest.goto('about:blank');
  await page.reload();
  await confirm(page, 'Remove');
  await guest.goto(new URL('/events', link).href);
  await expect(guest.getByText('You are not in any workspace.')).toBeVisible();
  await expect(guest.getByRole('group', { name: /^You were removed from/ })).toContainText(api.email);
  await guest.getByRole('link', { name: 'Account' }).click();
  await expect(button(guest, 'Change password')).toBeVisible();
  await guest.close();

  await section(page, 'Audit log').click();
  await page.getByLabel('Action').selectOption('Changed a role');
  await page.getByLabel('When').selectOption('24h');
  await expect(page).toHaveURL(/action=member\.changeRole&period=24h/);
  await page.getByLabel('Action').selectOption('Removed a member');
  await expect(page.getByRole('row')).toHaveCount(2);
  await expect(page.getByRole('row').last()).toContainText(`guest-${api.email}`);
});

test('two tabs each stay in their own workspace', async ({ page, api, context }) => {
  const switcher = (tab) => tab.getByRole('button', { name: 'Switch workspace' });
  await page.goto('/sources/new');
  await (await hydrated(page.getByLabel('Name'))).fill('Typed first');

  const other = await context.newPage();
  await other.goto('/overview');
  await (await hydrated(switcher(other))).click();
  await other.getByRole('link', { name: 'New workspace' }).click();
  await other.getByLabel('Name').fill('Second shop');
  await button(other, 'Create workspace').click();
  await expect(switcher(other)).toContainText('Second shop');
  // Off the checklist, whose frequent refreshes could be under way as the first tab takes the cookie.
  await section(other, 'Members').click();
  await expect(other.getByRole('heading', { name: 'Members', level: 1 })).toBeVisible();

  await button(page, 'Add source').click();
  await expect(page.getByRole('heading', { name: 'Typed first' })).toBeVisible();
  expect((await api.all('/sources')).map(({ name }) => name)).toContain('Typed first');
  await section(other, 'Settings').click();
  await expect(other.getByLabel('Name')).toHaveValue('Second shop');
  // A bare click leaves the cookie with the other tab.
  await button(page, 'Reveal: Secret').dispatchEvent('click');
  await expect(shown(page, 'Secret')).not.toContainText('•••');

  await other.goto(page.url());
  await expect(other.getByRole('heading', { name: 'Typed first' })).toBeVisible();
  await expect(switcher(other)).not.toContainText('Second shop');
});
