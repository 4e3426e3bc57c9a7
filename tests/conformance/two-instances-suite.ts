import { randomUUID } from 'node:crypto';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { launchRelevo } from '../support/command';
import { query } from '../support/database';
import { sendWebhook } from '../support/omnibuy';
import { startReceiver } from '../support/receiver';
import { startRelevo } from '../support/relevo';
import { startSmtpServer } from '../support/smtp-server';
import { through } from '../support/traffic';
import { until } from '../support/until';
import { idsOf, QUIET_MS, sendMany } from './shared';

const SETTINGS = { RELEVO_ALERT_DELAY: '300ms', RELEVO_RETRY_SCHEDULE: '50ms,1s', RELEVO_SWEEP_TOKEN: randomUUID() };
const CRON_MS = 500;

/** Passes each request to the next instance, as a load balancer does. */
function inTurns(instances) {
  let turn = 0;
  return ({ path, headers, body }, response) => {
    request(instances[turn++ % instances.length].url + path, { method: response.req.method, headers })
      .on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)))
      .on('error', () => response.destroy())
      .end(body);
  };
}

/**
 * Alerts, `listen` and retention, on two instances that share a PostgreSQL database. With `launchServer` they have no
 * loop of their own, and a cron asks for the background jobs.
 */
export function twoInstancesSuite(startScheduler, launchServer) {
  const closers = [];
  const instances = [];
  let smtp;

  async function started(starting) {
    const server = await starting;
    if (server) closers.unshift(server.close);
    return server;
  }

  /** Sends this many orders through each instance. */
  const sendThroughBoth = async (source, count) =>
    (await Promise.all(instances.map((relevo) => sendMany(through(relevo, source), count)))).flat();

  beforeAll(async () => {
    smtp = await started(startSmtpServer());
    const env = { ...SETTINGS, ...smtp.env, ...(await started(startScheduler()))?.env };
    const first = await started(startRelevo({ env, launchServer }));
    const second = startRelevo({ env: { ...env, RELEVO_URL: first.url }, database: first.database, launchServer });
    instances.push(first, await started(second));
    if (!launchServer) return;
    const headers = { authorization: `Bearer ${SETTINGS.RELEVO_SWEEP_TOKEN}` };
    const cron = setInterval(() => fetch(`${instances[1].url}/api/sweep`, { headers }).catch(() => undefined), CRON_MS);
    closers.unshift(() => clearInterval(cron));
  });

  afterAll(async () => {
    for (const close of closers) await close();
  });

  describe.concurrent('while both run', () => {
    test('an outage and its end are each told once, by webhook and by mail', async ({ expect }) => {
      const api = await instances[0].createAccount();
      const [channel, receiver] = [await started(startReceiver()), await started(startReceiver(500))];
      await api.post('/alert-channels', { address: channel.url });
      const told = () => channel.requests.map(({ body }) => JSON.parse(body).alert.kind);
      await sendThroughBoth((await api.connect(receiver.url)).source, 5);
      await expect.poll(() => api.all('/deliveries?status=failed')).toHaveLength(10);
      await expect.poll(() => told().sort()).toEqual(['deliveries_failed', 'endpoint_failing']);

      receiver.answer = 200;
      await api.post('/replays', { action: 'retry' });
      await Promise.all([channel.received(3), smtp.mailTo(api.email, 3)]);
      await sleep(QUIET_MS);
      expect(told().slice(2)).toEqual(['endpoint_recovered']);
      expect(smtp.mailsTo(api.email)).toHaveLength(3);
    });

    test('listen forwards each event once and in order, whichever instance takes it in or answers', async ({
      expect,
    }) => {
      const api = await instances[0].createAccount();
      const [balancer, local] = [await started(startReceiver(inTurns(instances))), await started(startReceiver())];
      const { source } = await api.connect();
      const env = { RELEVO_URL: new URL(balancer.url).origin, RELEVO_API_KEY: api.apiKey };
      const listener = launchRelevo(['listen', '--source', source.id, '--forward-to', local.url, '--json'], { env });
      closers.unshift(() => listener.stop('SIGKILL'));
      await until(() => listener.stderr.includes('Waiting'));

      const inOrder = [];
      for (const relevo of [...instances, ...instances]) inOrder.push((await sendWebhook(through(relevo, source))).id);
      expect(idsOf(await local.received(4))).toEqual(inOrder);
      const burst = await sendThroughBoth(source, 25);
      await local.received(54);
      await sleep(QUIET_MS);
      expect(idsOf(local.requests.slice(4)).sort()).toEqual(burst.sort());
      await listener.stop();
    });
  });

  test('retention removes what was delivered, keeps what failed until it is fixed, and frees its storage once', async ({
    expect,
  }) => {
    const api = await instances[0].createAccount();
    const [up, down] = [await started(startReceiver()), await started(startReceiver(500))];
    await sendThroughBoth((await api.connect(up.url)).source, 100);
    const failed = await sendThroughBoth((await api.connect(down.url)).source, 2);
    await expect.poll(() => api.all('/deliveries?status=failed')).toHaveLength(4);
    await up.received(200);

    await Promise.all(instances.map((relevo) => relevo.stop().then(() => relevo.start({ RELEVO_RETENTION: '1s' }))));
    const stored = async () => (await api.all('/events')).map(({ id }) => id).sort();
    await expect.poll(stored, { interval: 200 }).toEqual(failed.sort());
    down.answer = 200;
    await api.post('/replays', { action: 'retry' });
    await expect.poll(stored, { interval: 200 }).toEqual([]);

    const usage = 'SELECT events::int, bytes::int FROM workspace_usage WHERE workspace_id = $1';
    expect(await query(instances[0].env.DATABASE_URL, usage, [api.workspaceId])).toEqual([{ events: 0, bytes: 0 }]);
    for (const { process } of instances) expect(process.stdout).not.toContain('"level":"error"');
  });
}
