import { order, sendWebhook } from '../support/omnibuy';
import { confirm, expect, section, test } from './fixtures';

const notice = (page, name) => page.getByRole('group', { name });
const allClear = (page) => page.getByText('Nothing needs your attention');

test('the overview lists a reused id, an expired secret, a large body and dropped junk until each is dismissed', async ({
  page,
  api,
  receiver,
}) => {
  const { source } = await api.connect(receiver.url);
  const original = await sendWebhook(source, order({ id: 'same', total: 1 }));
  await api.deliveryOnce(original.id, 'succeeded');
  await page.goto('/overview');
  await expect(allClear(page)).toBeVisible();

  await sendWebhook(source, order({ id: 'same', total: 2 }));
  const [reused] = await api.all('/rejections');
  await page.goto(`/events/${original.id}`);
  await notice(page, '1 request reuses this event’s id').getByRole('link', { name: 'Review' }).click();
  await expect(page).toHaveURL(`/rejections/${reused.id}`);

  await sendWebhook(source, Buffer.alloc(10 * 2 ** 20 + 1));
  await api.patch(`/sources/${source.id}`, { secret: 'a-new-one' });
  await sendWebhook(source);
  await Promise.all(Array.from({ length: 103 }, () => sendWebhook(source, 'junk', { 'x-omnibuy-signature': '' })));

  const titles = [/reuses an id/, /expired secret/, /too large/, /100 requests .+ no signature/];
  await page.goto('/overview');
  for (const title of titles) await expect(notice(page, title)).toBeVisible();
  await expect(notice(page, /requests? to Shop/)).toContainText([...titles, /were not kept/]);

  await notice(page, /reuses an id/)
    .getByRole('link', { name: 'Review' })
    .click();
  await expect(page).toHaveURL(/reason=duplicate_differs/);
  await expect(notice(page, /requests? to Shop/)).toHaveCount(1);

  await section(page, 'Rejections').click();
  await expect(page).toHaveURL('/rejections');
  for (const title of titles) {
    await notice(page, title).getByRole('button', { name: 'Dismiss all' }).click();
    await page.getByRole('dialog').locator('[type=submit]').click();
    // An open dialog hides the notice too, before anything is dismissed.
    await expect(page.getByRole('dialog')).toBeHidden();
    await expect(notice(page, title)).toBeHidden();
  }
  await page.goto('/overview');
  await expect(notice(page, /3 requests .+ were not kept/)).toBeVisible();
  await expect(allClear(page)).toBeHidden();
  await confirm(page, 'Dismiss');
  await expect(allClear(page)).toBeVisible();
});

test('correcting the secret says how many became events, were repeats, are held and still do not match', async ({
  page,
  api,
  receiver,
}) => {
  const { source } = await api.connect(receiver.url);
  const bodies = [order(), order(), order({ timestamp: 1 })];
  for (const body of [...bodies, ...bodies]) await sendWebhook({ ...source, secret: 'the-real-one' }, body);
  await sendWebhook({ ...source, secret: 'a stranger' });

  await page.goto('/rejections');
  await expect(page.getByRole('row', { name: '2 times, last' })).toHaveCount(3);
  await page.getByRole('link', { name: 'Correct the secret' }).click();
  await confirm(page, 'Use OmniBuy’s secret', { Secret: 'the-real-one' });
  await expect(notice(page, 'were checked again')).toContainText(
    'Checked 7 requests. 2 became events. 3 were repeats. 1 is held until you release it. 1 does not match',
  );
});
