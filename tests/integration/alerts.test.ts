import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runRelevo } from '../support/command';
import { addressOf, postgresUrl, query } from '../support/database';
import { order, sendWebhook } from '../support/omnibuy';
import { startReceiver } from '../support/receiver';
import { startRelevo } from '../support/relevo';
import { startSmtpServer } from '../support/smtp-server';
import { until } from '../support/until';

/** Several rounds of looking for incidents. */
const QUIET_MS = 2000;
const servers = [];
let relevo, smtp;

async function started(starting) {
  servers.unshift(await starting);
  return servers[0];
}

beforeAll(async () => {
  smtp = await started(startSmtpServer());
  const env = {
    ...smtp.env,
    RELEVO_ALERT_DELAY: '300ms',
    RELEVO_RETRY_SCHEDULE: '50ms,1s',
    RELEVO_MAX_STORED_BYTES: '100000',
  };
  relevo = await started(startRelevo({ env }));
  // A second instance, which must double nothing.
  if (postgresUrl) await started(startRelevo({ env: { ...env, RELEVO_URL: relevo.url }, database: relevo.database }));
});
afterAll(async () => {
  for (const server of servers) await server.close();
});

async function watchedWorkspace() {
  const api = await relevo.createAccount();
  const slack = await started(startReceiver());
  const channel = await api.post('/alert-channels', { address: `${slack.url}/T0/hush` });
  const told = (kind) =>
    slack.requests.map(({ body }) => JSON.parse(body)).filter(({ alert }) => !kind || alert.kind === kind);
  return { api, slack, channel, told, toldOf: (kind) => until(() => told(kind)[0]) };
}

describe.concurrent('alerts', () => {
  test('an outage is told once as failing, once as failed and once as recovered, by webhook and to the owner', async ({
    expect,
  }) => {
    const { api, slack, channel, told, toldOf } = await watchedWorkspace();
    const receiver = await started(startReceiver(500));
    const { source, endpoint } = await api.connect(receiver.url);
    await api.patch(`/endpoints/${endpoint.id}`, { name: 'Shop <!channel>' });
    await Promise.all(Array.from({ length: 20 }, () => sendWebhook(source)));

    const { text, alert } = await toldOf('endpoint_failing');
    expect(text).toContain('Shop &lt;!channel&gt; is failing');
    expect(new URL(alert.url).searchParams.get('next')).toContain(
      `/deliveries?endpointId=${endpoint.id}&undeliveredAt=`,
    );
    expect(alert.count).toBeGreaterThan(0);
    await toldOf('deliveries_failed');
    await expect.poll(() => api.all('/deliveries?status=failed')).toHaveLength(20);

    receiver.answer = 200;
    await api.post('/replays', { action: 'retry' });
    await toldOf('endpoint_recovered');
    await smtp.mailTo(api.email, 3);
    await sleep(QUIET_MS);

    expect(
      told()
        .map(({ alert }) => alert.kind)
        .sort(),
    ).toEqual(['deliveries_failed', 'endpoint_failing', 'endpoint_recovered']);
    expect(
      smtp
        .mailsTo(api.email)
        .map(({ subject }) => subject)
        .sort(),
    ).toEqual([expect.stringMatching(/^\d+ deliver/), 'Shop <!channel> has recovered', 'Shop <!channel> is failing']);
    for (const { body, headers } of slack.requests)
      expect(new Webhook(channel.secret).verify(body, headers)).toHaveProperty('text');
    expect(JSON.stringify(await api.get('/alert-channels'))).not.toContain('hush');
  });

  test('rejections, held events, a pause, silence and a near limit are each told once', async ({ expect }) => {
    const { api, told, toldOf } = await watchedWorkspace();
    await api.patch('/alerts/settings', { ownerKinds: ['limit_near'] });
    const { source, endpoint } = await api.connect((await started(startReceiver())).url);
    await api.post(`/endpoints/${endpoint.id}/pause`);
    for (let count = 0; count < 3; count++) {
      await sendWebhook({ ...source, secret: 'wrong' });
      await sendWebhook(source, order({ timestamp: 1 }));
    }
    await sendWebhook(source, order({ note: 'x'.repeat(85_000) }));
    await api.patch(`/sources/${source.id}/allowed-silence`, { seconds: 1 });

    const kinds = ['endpoint_paused', 'events_held', 'limit_near', 'signatures_rejected', 'source_silent'];
    for (const kind of kinds) await toldOf(kind);
    await smtp.mailTo(api.email);
    await sleep(QUIET_MS);
    expect(
      told()
        .map(({ alert }) => alert.kind)
        .sort(),
    ).toEqual(kinds);
    expect(smtp.mailsTo(api.email)).toMatchObject([
      { subject: expect.stringMatching(/has used 8\d% of its storage$/) },
    ]);

    await api.post('/replays', { action: 'release' });
    await until(async () => (await api.all('/alerts')).find(({ kind }) => kind === 'events_held').resolvedAt);
    await sendWebhook(source, order({ timestamp: 1 }));
    expect((await until(() => told('events_held')[1])).alert.count).toBe(1);
  });

  test('an address that is not confirmed gets ten mails a day, and more once it is', async ({ expect }) => {
    const api = await relevo.createAccount();
    const { id } = await api.post('/alert-channels', { address: api.email });
    const sendTest = () => api.post(`/alert-channels/${id}/test`);
    for (let count = 0; count < 10; count++) await sendTest();
    await smtp.mailTo(api.email, 10);
    await sendTest();
    await expect.poll(() => api.all('/alert-channels')).toMatchObject([{ lastError: 'unconfirmed' }]);
    expect(smtp.mailsTo(api.email)).toHaveLength(10);

    await query(await addressOf(relevo.database), 'UPDATE users SET verified_at = now() WHERE email = $1', [api.email]);
    await sendTest();
    await smtp.mailTo(api.email, 11);
  });

  test('mail that the server refused arrives later, once and in order', async ({ expect }) => {
    const { email, workspaceId } = await relevo.createAccount();
    smtp.refusing.add(email);
    const command = (verb) => runRelevo(['workspace', verb, workspaceId], { env: relevo.env });
    await command('suspend');
    const refused = 'SELECT FROM mails WHERE recipient = $1 AND attempts > 0';
    await until(async () => (await query(await addressOf(relevo.database), refused, [email])).length);
    smtp.refusing.delete(email);
    await command('resume');
    await smtp.mailTo(email, 2);
    await sleep(QUIET_MS);
    expect(smtp.mailsTo(email).map(({ subject }) => subject.split(' is ')[1])).toEqual(['suspended', 'active again']);
  });

  test('a channel passes the address guard, mails only members, and causes no further alert', async ({ expect }) => {
    const api = await relevo.createAccount();
    const refusalOf = async (address) => (await api.call('POST', '/alert-channels', { address })).body.error?.code;
    // Only 127.0.0.0/8 is allowed here.
    expect([await refusalOf('https://[::1]/'), await refusalOf('stranger@example.com')]).toEqual([
      'address_blocked',
      'alert_not_member',
    ]);

    const { source } = await api.connect();
    const loop = await api.post('/alert-channels', { address: source.url });
    const mail = await api.post('/alert-channels', { address: ` ${api.email.toUpperCase()} ` });
    for (const { id } of [loop, mail]) await api.post(`/alert-channels/${id}/test`);

    expect((await smtp.mailTo(api.email)).subject).toContain('Test alert');
    await expect
      .poll(() => api.all('/alert-channels'))
      .toMatchObject([{ lastError: null }, { lastError: 'http_status 400' }]);
    expect(await api.all('/rejections')).toEqual([]);
  });
});

test('an alert that could not be sent goes out after a restart, and its incident is not told again', async () => {
  const { api, slack, told } = await watchedWorkspace();
  const { source } = await api.connect();
  let stopping;
  slack.answer = () => ((stopping ??= relevo.stop()), (slack.answer = 200), 500);
  await sendWebhook(source, order({ timestamp: 1 }));
  await until(() => stopping && true);
  await stopping;
  await relevo.start();

  await slack.received(2);
  await sleep(QUIET_MS);
  const [first, ...later] = told();
  expect(later).toEqual([first]);
});
