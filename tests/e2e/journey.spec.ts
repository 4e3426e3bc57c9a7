import { randomUUID } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { order, sendWebhook } from '../support/omnibuy';
import { button, confirm, expect, openTab, section, shown, submitCredentials, test } from './fixtures';

test('a merchant signs up, connects OmniBuy, adds an endpoint and fixes a failed delivery', async ({
  page,
  receiver,
}) => {
  const source = { secret: 'issued-by-omnibuy' };

  await test.step('signs up and connects OmniBuy', async () => {
    await page.goto('/');
    await page.getByRole('link', { name: 'Create an account' }).click();
    await submitCredentials(page, `Ana.${randomUUID()}@Example.com`);
    await expect(page.getByText('0 of 3 done')).toBeVisible();
    await expect(page.getByText('OmniBuy cannot reach this URL yet')).toBeVisible();

    await button(page, 'Copy: Relay URL').click();
    source.url = await shown(page, 'Relay URL').innerText();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(source.url);
    await confirm(page, 'Use OmniBuy’s secret', { Secret: `  ${source.secret} ` });
    await button(page, 'Reveal: Secret').click();
    await expect(shown(page, 'Secret')).toHaveText(source.secret);

    expect((await sendWebhook(source, order({ id: 'early' }))).status).toBe(200);
    await expect(page.getByText('Your first event has arrived.')).toBeVisible();
  });

  await test.step('adds an endpoint, and sends it the early event and a test', async () => {
    await page.getByRole('link', { name: 'Add endpoint' }).first().click();
    await page.getByLabel('URL', { exact: true }).fill(receiver.url);
    await page.getByLabel('Name').fill('Warehouse');
    await button(page, 'Add endpoint').click();
    await expect(page.getByText('1 event from OmniBuy arrived before there was an endpoint')).toBeVisible();
    await button(page, 'Send it now').click();
    await expect(page.getByRole('row', { name: 'early' })).toContainText('Succeeded');

    await button(page, 'Send test event').click();
    await expect(page.getByRole('row', { name: 'relevo.test' })).toContainText('Succeeded');
    await openTab(page, 'Signing');
    await button(page, 'Reveal: Secret').click();
    await expect(shown(page, 'Secret')).toContainText('whsec_');
    const { body, headers } = receiver.requests[1];
    expect(new Webhook(await shown(page, 'Secret').innerText()).verify(body, headers).type).toBe('relevo.test');

    await openTab(page, 'Samples');
    for (const [language, code] of Object.entries({
      Go: 'hmac.Equal',
      Python: 'compare_digest',
      'Node.js': 'timingSafeEqual',
    })) {
      await page.getByRole('link', { name: language, exact: true }).click();
      await expect(page.getByRole('region', { name: 'Receiver samples' })).toContainText(code);
    }
  });

  await test.step('reads the log and an event', async () => {
    receiver.answer = 502;
    await sendWebhook(source, '{"id":"order-7","type":"order.paid","total":12345678901234567890.10}');
    await section(page, 'Deliveries').click();
    await expect(page.getByRole('row', { name: 'order-7' })).toContainText('Failed');
    await page.getByLabel('Status').selectOption('Failed');
    await page.getByLabel('Endpoint').selectOption('Warehouse');
    await expect(page).toHaveURL(/status=failed&endpointId=ep_/);
    await expect(page.locator('tbody tr')).toHaveCount(1);

    await page.getByRole('link', { name: 'order-7' }).click();
    const attempts = page.getByRole('region', { name: 'Warehouse' }).getByRole('listitem');
    await expect(attempts).toContainText(['First delivery', ...[1, 2, 3, 4, 5].map((retry) => `Retry ${retry} of 5`)]);
    await expect(attempts.last().getByText('Answered 502', { exact: true })).toBeVisible();
    await expect(page.getByRole('region', { name: 'Body' })).toContainText('"total": 12345678901234567890.10');
    await expect(page.getByRole('region', { name: 'Headers' })).toContainText('x-omnibuy-signature');
  });

  await test.step('retries it from Failed and watches it succeed', async () => {
    await section(page, 'Failed').click();
    const row = page.getByRole('row', { name: 'order-7' });
    await expect(row).toContainText('Your server answered 502');
    receiver.answer = 200;
    await button(row, 'Retry').dblclick();
    await expect(row).toContainText('Succeeded');
    expect(receiver.requests.filter(({ body }) => body.includes('order-7'))).toHaveLength(7);

    await section(page, 'Overview').click();
    await expect(page.getByText('Recent deliveries')).toBeVisible();
    await expect(page.getByText('Get started')).toBeHidden();
  });
});
