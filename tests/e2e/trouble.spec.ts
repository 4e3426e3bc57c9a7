import { order, sendWebhook } from '../support/omnibuy';
import { button, confirm, expect, openTab, section, test } from './fixtures';

test('held events are announced on every page, and released one by one or all at once', async ({
  page,
  api,
  receiver,
}) => {
  const { source, endpoint } = await api.connect(receiver.url);
  const stale = await Promise.all(
    ['a', 'b'].map((id) => sendWebhook(source, order({ id, timestamp: '2020-01-01T00:00:00Z' }))),
  );
  await sendWebhook(source, order({ id: 'c', timestamp: 'yesterday' }));
  expect(stale.map(({ status }) => status)).toEqual([400, 400]);

  for (const path of [
    'overview',
    'events',
    'deliveries',
    'failed',
    'rejections',
    'sources',
    `endpoints/${endpoint.id}`,
  ]) {
    await page.goto(`/${path}`);
    await expect(page.getByRole('group', { name: '3 events are held' })).toBeVisible();
  }
  await section(page, 'Held').click();
  await expect(page.getByRole('row', { name: 'Older than the source’s tolerance' })).toHaveCount(2);
  expect(receiver.requests).toEqual([]);

  await button(page.getByRole('row', { name: 'Its time could not be read' }), 'Release').click();
  expect(JSON.parse((await receiver.received(1))[0].body).id).toBe('c');
  await confirm(page, 'Release…');
  await expect(page.getByText('No events are held')).toBeVisible();
  expect(await receiver.received(3)).toHaveLength(3);
});

test('an order rejected for a wrong secret is recovered once the secret is corrected', async ({
  page,
  api,
  receiver,
}) => {
  const { source } = await api.connect(receiver.url);
  const body = order();
  await sendWebhook({ ...source, secret: 'the-real-one' }, body);

  await section(page, 'Rejections').click();
  await expect(page.getByRole('row', { name: 'The signature does not match' })).toBeVisible();
  await button(page, 'Check again').click();
  await expect(page.getByText('Checked 1 request. 1 does not match the current secret.')).toBeVisible();

  await page.getByRole('link', { name: 'Correct the secret' }).click();
  await confirm(page, 'Use OmniBuy’s secret', { Secret: 'the-real-one' });
  await expect(page.getByRole('group', { name: 'were checked again' })).toContainText(
    'Checked 1 request. 1 became an event.',
  );
  expect(String((await receiver.received(1))[0].body)).toBe(body);
});

test('a repeated id with another body can be sent on, and junk can be dismissed', async ({ page, api, receiver }) => {
  const { source } = await api.connect(receiver.url);
  await sendWebhook(source, order({ id: 'same', total: 1 }));
  await sendWebhook(source, order({ id: 'same', total: 2 }));
  await fetch(source.url, { method: 'POST', body: 'junk' });

  await section(page, 'Rejections').click();
  await confirm(page, 'Send on');
  await expect(page.getByRole('heading', { name: receiver.url })).toContainText('Succeeded');
  expect(receiver.requests.map(({ body }) => JSON.parse(body).total)).toEqual([1, 2]);

  await section(page, 'Rejections').click();
  await page.getByRole('link', { name: 'The signature header is missing' }).click();
  await expect(page.getByRole('region', { name: 'Body' })).toContainText('junk');
  await confirm(page, 'Dismiss');
  await expect(page.getByText('No rejections')).toBeVisible();
});

test('a failure shows where a redirect led, the raw error, or when the next retry is', async ({
  page,
  api,
  receiver,
}) => {
  receiver.answer = ({ path }, response) => {
    if (path.endsWith('moved')) response.writeHead(301, { location: '/elsewhere' }).end();
    else if (path.endsWith('busy')) response.writeHead(503, { 'retry-after': '7200' }).end();
    else response.destroy();
  };
  const { source } = await api.connect(...['moved', 'busy', 'reset'].map((name) => `${receiver.url}/${name}`));
  await page.goto(`/events/${(await sendWebhook(source)).id}`);

  await expect(page.getByRole('region', { name: 'moved' }).getByText('/elsewhere').last()).toBeVisible();
  await expect(page.getByRole('region', { name: 'busy' })).toContainText(/Retry 1 of 5: .+ \(in 2 hours\)/);
  const reset = page.getByRole('region', { name: 'reset' });
  await expect(reset).toContainText('Your server closed the connection before it had answered');
  await expect(reset.getByText('Raw error').last()).toBeVisible();
});

test('a source whose events have no timestamp suggests the field that has one', async ({ page, api }) => {
  const { source } = await api.connect();
  const old = () => order({ timestamp: undefined, created_at: '2021-05-05T10:00:00Z', data: { tel: '5512345678' } });
  await sendWebhook(source, old());

  await page.goto(`/sources/${source.id}`);
  await expect(page.getByRole('button', { name: /^Use / })).toHaveText(['Use created_at']);
  await button(page, 'Use created_at').click();
  await expect(page.getByText('No timestamp found')).toBeHidden();
  await openTab(page, 'Settings');
  await expect(page.getByLabel('Time field')).toHaveValue('created_at');
  expect((await sendWebhook(source, old())).status).toBe(400);

  await page.getByLabel('Tolerance').selectOption('off');
  await button(page, 'Save').click();
  await expect.poll(async () => (await sendWebhook(source, old())).status).toBe(200);
});
