import { order, sendWebhook } from '../support/omnibuy';
import { button, confirm, expect, hydrated, openTab, section, test } from './fixtures';

const region = (page, name) => page.getByRole('region', { name, exact: true });

test('a rule is built from suggestions and previewed, and what it skips can be sent later', async ({
  page,
  api,
  receiver,
}) => {
  const { source } = await api.connect();
  const send = (type, total) => sendWebhook(source, order({ type, data: { total, order_id: 'o-7' } }));
  for (const [type, total] of Object.entries({ 'order.paid': 150, 'order.created': 50, 'customer.new': 150 }))
    await send(type, total);

  await page.goto(`/endpoints/new?sourceId=${source.id}`);
  await page.getByLabel('URL', { exact: true }).fill(receiver.url);
  await button(page, 'Add endpoint').click();
  await openTab(page, 'Routing');
  const preview = page.getByRole('group', { name: 'Preview' });
  await page.getByLabel('order.*').check();
  await expect(preview).toContainText('Takes 2 of the latest 3 events.');
  await page.getByLabel('Other types').fill('refund.*,');
  await button(page, 'Add condition').click();
  await page.getByLabel('Path').fill('data.total');
  await page.getByLabel('Operator').selectOption('is at least');
  await page.getByLabel('Value').fill('1,00');
  await button(page, 'Save').click();
  await expect(page.getByLabel('Value')).toHaveAccessibleDescription(/a number such as 1500.50/);
  await page.getByLabel('Value').fill('100');
  await page.getByLabel('Ordering key').fill('data.order_id');
  await expect(preview).toContainText('Takes 1 of the latest 3 events.');
  await expect(preview).toContainText('in order with the others of o-7');
  await button(page, 'Save').click();
  await expect(page.getByLabel('refund.*')).toBeChecked();

  await openTab(page, 'Activity');
  await button(page, 'Send past events…').click();
  await expect(page.getByRole('dialog')).toContainText('Up to 3 events will be sent');
  await button(page, 'Send events').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(JSON.parse((await receiver.received(1))[0].body).type).toBe('order.paid');
  await expect(page.getByRole('link', { name: 'Received 3' })).toHaveAttribute(
    'href',
    RegExp(`\\?sourceId=${source.id}&from`),
  );
  await openTab(page, 'Settings');
  await page.getByLabel('Rate limit').fill(' 50 ');
  await page.getByLabel('Concurrency limit').fill('4');
  await button(page, 'Save').click();
  await expect
    .poll(async () => (await api.all('/endpoints'))[0])
    .toMatchObject({
      eventTypes: ['order.*', 'refund.*'],
      conditions: [{ path: 'data.total', operator: 'atLeast', value: '100' }],
      orderingKey: 'data.order_id',
      rateLimit: 50,
      concurrencyLimit: 4,
    });

  const skipped = await send('order.paid', 99);
  await page.goto('/events?type=order.paid&status=skipped');
  await expect(page.locator('tbody tr')).toHaveText([/Skipped/]);
  await page.goto(`/deliveries?eventId=${skipped.id}`);
  await expect(page.getByText('Nothing matches')).toBeVisible();

  await page.goto(`/events/${skipped.id}`);
  await expect(page.getByText('the body does not meet the condition data.total is at least 100')).toBeVisible();
  await (await hydrated(button(page, 'Send it here'))).click();
  expect(JSON.parse((await receiver.received(2))[1].body).data.total).toBe(99);

  await sendWebhook(source, order({ type: 'customer.new', timestamp: 1 }));
  await section(page, 'Held').click();
  await button(page, 'Release').click();
  await expect(page.getByText('every endpoint’s rule skips it')).toBeVisible();
});

test('a failing endpoint is given the header that it lacks, and everything is recovered', async ({
  page,
  api,
  receiver,
}) => {
  receiver.answer = ({ headers }) => (headers.authorization === 'Bearer hush' ? 200 : 401);
  const { source, endpoint } = await api.connect(receiver.url);
  const event = await sendWebhook(source);
  await api.deliveryOnce(event.id, 'failed');

  await page.goto(`/endpoints/${endpoint.id}`);
  await expect(page.getByText('Every attempt since')).toBeVisible();
  await expect(region(page, 'Health')).toContainText('0%Of 6 attempts');
  await expect(region(page, 'Recent attempts').getByText('Your server answered 401')).toHaveCount(6);
  await openTab(page, 'Settings');
  await confirm(page, 'Add header', { Header: 'Authorization', Value: 'Bearer hush' });
  await expect(region(page, 'Custom headers')).toContainText('Authorization');
  expect(await (await page.request.get(page.url())).text()).not.toContain('hush');

  await openTab(page, 'Activity');
  await button(page, 'Recover…').click();
  await page.getByLabel('Events received').selectOption('chosen');
  await expect(page.getByRole('dialog')).toContainText('Choose a date and a time.');
  await expect(button(page, 'Retry deliveries')).toBeDisabled();
  await page.getByLabel('Since', { exact: true }).fill('2999-01-01T00:00');
  await expect(page.getByRole('dialog')).toContainText('No delivery here can be retried');
  await page.getByLabel('Since', { exact: true }).fill('2020-01-01T00:00');
  await expect(page.getByRole('dialog')).toContainText('1 delivery will be retried');
  await button(page, 'Retry deliveries').click();
  await api.deliveryOnce(event.id, 'succeeded');
  await openTab(page, 'Settings');
  await confirm(page, 'Remove');
  await expect(region(page, 'Custom headers')).not.toContainText('Authorization');

  await page.goto(`/events/${event.id}`);
  await expect(page.getByRole('listitem').last()).toContainText('Replay attempt');
});

test("an event's page shows what it waits for, the retries to come, and its body as written", async ({
  page,
  api,
  receiver,
}) => {
  receiver.answer = (_, response) => void response.writeHead(503, { 'retry-after': '7200' }).end();
  const { source, endpoint } = await api.connect(receiver.url);
  await api.patch(`/endpoints/${endpoint.id}`, { orderingKey: 'data.id' });
  const body = '{"id":"first","data":{"id":9007199254740993},"a":1.10,"a":"\\u00e9"}';
  await api.deliveryOnce((await sendWebhook(source, body)).id, 'retrying');
  await page.goto(`/events/${(await sendWebhook(source, body.replace('first', 'second'))).id}`);

  await expect(page.getByText('with the same ordering key (9007199254740993)')).toBeVisible();
  await page.getByRole('link', { name: 'an earlier event' }).click();
  await expect(page.getByText(/^Retry [2-5] of 5, if needed/)).toHaveCount(4);

  const viewer = region(page, 'Body');
  await (await hydrated(button(viewer, 'Fold or unfold "data"'))).click();
  await expect(viewer).toContainText('"data": {…}, "a": 1.10, "a": "\\u00e9"');
  await button(viewer, 'Raw').click();
  await expect(viewer.locator('pre')).toHaveText(body);
  await button(viewer, 'Copy as curl').click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain(`--data-raw '${body}'`);
});

test('a huge body nested a million deep can be folded and read to its end', async ({ page, api }) => {
  const { source } = await api.connect();
  const body = `{"deep":${'['.repeat(1e6)}${']'.repeat(1e6)},"last":"the end"}`;
  await page.goto(`/events/${(await sendWebhook(source, body)).id}`);
  await (await hydrated(button(page, 'Show all of it'))).click();
  await expect(page.getByText('Only the start is shown')).toBeHidden();
  await page.getByLabel('Fold or unfold "deep"').click();
  await expect(page.getByText('"the end"')).toBeVisible();
  await page.getByText('Raw', { exact: true }).click();
  await page.getByLabel('Go to a part').selectOption('Part 31 of 31');
  await expect(page.locator('pre')).toContainText('],"last":"the end"}');
});

test("a rejection's page names the header that was expected, and recovers it once the secret is right", async ({
  page,
  api,
}) => {
  const stripe = await api.post('/sources', { name: 'Payments', provider: 'stripe', secret: 'whsec_ours' });
  await sendWebhook(stripe);
  const { source } = await api.connect();
  await sendWebhook({ ...source, secret: 'the-real-one' });
  const [wrong, missing] = await api.all('/rejections');

  await page.goto(`/rejections/${missing.id}`);
  await expect(region(page, 'What to do')).toContainText(/Stripe-Signature: t=.+x-omnibuy-signature: sha256=/);

  await page.goto(`/rejections/${wrong.id}`);
  await hydrated(button(page, 'Check again'));
  await api.patch(`/sources/${source.id}`, { secret: 'the-real-one' });
  await button(page, 'Check again').click();
  await expect(page.getByRole('row', { name: 'order.created' })).toBeVisible();
});
