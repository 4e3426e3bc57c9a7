import { execFileSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { sendMany } from '../conformance/shared';
import { launchNext } from '../support/command';
import { dashboardClient } from '../support/dashboard';
import { forThisTest } from '../support/fixtures';
import { startGate } from '../support/gate';
import { inngestBinary, NO_INNGEST, startInngest } from '../support/inngest-server';
import { startInngestStandIn } from '../support/inngest-stand-in';
import { order, pastOutages, sendWebhook } from '../support/omnibuy';
import { hasRedis, startRedis } from '../support/redis-server';
import { startRelevo } from '../support/relevo';
import { openShop } from '../support/shop';
import { startSmtpServer } from '../support/smtp-server';
import { expectDelivered, failingFirst, keepSending } from '../support/traffic';

const SWEEP_TOKEN = randomUUID();
const NO_INNGEST_SETTINGS = { INNGEST_DEV: '', INNGEST_BASE_URL: '', INNGEST_EVENT_KEY: '', INNGEST_SIGNING_KEY: '' };

/** Relevo, reaching Inngest through a gate. */
async function relevoOn(inngest, { env, gateState = 'open', ...options } = {}) {
  const address = inngest.env.INNGEST_DEV ? 'INNGEST_DEV' : 'INNGEST_BASE_URL';
  const gate = await forThisTest(startGate(inngest.env[address]));
  gate.set(gateState);
  const relevo = await forThisTest(startRelevo({ ...options, env: { ...inngest.env, [address]: gate.url, ...env } }));
  return { relevo, gate };
}

async function expectRetriesRestored(inngest, loseSleepingRuns) {
  const { relevo } = await relevoOn(inngest, { env: { RELEVO_RETRY_SCHEDULE: '4s' } });
  const shop = await openShop(relevo, failingFirst());
  const ids = await sendMany(shop.source, 20);
  await shop.awaitFirstAttempts();
  // Time for the runs to go to sleep.
  await sleep(1000);
  await loseSleepingRuns();
  await expectDelivered(shop, ids, 2);
}

describe.each([
  ['a stand-in for Inngest', startInngestStandIn, true],
  ['a real `inngest start`', () => startInngest('start'), inngestBinary],
])('with %s', (_, start, isAvailable) => {
  const withInngest = (name, run) =>
    test(name, async ({ skip }) => (isAvailable ? run(await forThisTest(start())) : skip(NO_INNGEST)));

  withInngest(
    'Inngest late to start, down or hanging never fails the relay URL, and all is delivered',
    async (inngest) => {
      const { relevo, gate } = await relevoOn(inngest, { gateState: 'down' });
      const shop = await openShop(relevo);
      const ids = await sendMany(shop.source, 20);
      await expect.poll(() => relevo.process.stdout.split('will try again').length).toBeGreaterThan(2);
      expect(shop.receiver.requests).toEqual([]);
      gate.set('open');
      await expectDelivered(shop, ids);

      const warnings = () => relevo.process.stdout.split('Could not reach Inngest.').length;
      const before = warnings();
      gate.set('hanging');
      ids.push(...(await sendMany(shop.source, 20)));
      // The answers came before the first call to Inngest had given up.
      expect(warnings()).toBe(before);
      gate.set('down');
      await expect.poll(warnings).toBeGreaterThan(before);
      gate.set('open');
      await expectDelivered(shop, ids);
      expect(relevo.process.stdout).not.toContain(inngest.env.INNGEST_EVENT_KEY);
      if (inngest.env.INNGEST_SIGNING_KEY) expect(relevo.process.stdout).not.toContain(inngest.env.INNGEST_SIGNING_KEY);
    },
  );

  withInngest('the sweeper restores retries whose sleeping runs were lost', (inngest) =>
    expectRetriesRestored(inngest, inngest.loseSleepingRuns),
  );

  withInngest('switching schedulers either way with retries pending loses and repeats nothing', async (inngest) => {
    const relevo = await forThisTest(startRelevo({ env: { RELEVO_RETRY_SCHEDULE: '4s' } }));
    const shop = await openShop(relevo, failingFirst());
    const ids = [];
    for (const env of [inngest.env, NO_INNGEST_SETTINGS]) {
      ids.push(...(await sendMany(shop.source, 20)));
      await shop.awaitFirstAttempts();
      await relevo.stop();
      await relevo.start(env);
      await expectDelivered(shop, ids, 2);
    }
  });

  withInngest('a restart under load loses and repeats nothing', async (inngest) => {
    const { relevo } = await relevoOn(inngest);
    const shop = await openShop(relevo, () => sleep(50, 200));
    const traffic = keepSending([shop.source]);
    await shop.receiver.received(50);
    expect((await relevo.stop('SIGTERM')).code).toBe(0);
    await relevo.start();
    await traffic.more(50);
    await expectDelivered(shop, await traffic.stop());
  });

  withInngest('plain `next start` relays 10 MiB whole, retries, mails, and sweeps for a cron', async (inngest) => {
    const smtp = await forThisTest(startSmtpServer());
    const env = { ...smtp.env, RELEVO_SWEEP_TOKEN: SWEEP_TOKEN, RELEVO_RETRY_SCHEDULE: '100ms' };
    const { relevo, gate } = await relevoOn(inngest, { env, launchServer: launchNext });
    await expect.poll(() => relevo.process.stdout).toContain('Functions are registered');
    const shop = await openShop(relevo, failingFirst());
    const body = randomBytes(10 * 2 ** 20);
    const ids = [(await pastOutages(() => sendWebhook(shop.source, body))).id];
    await expectDelivered(shop, ids, 2);
    expect(shop.receiver.requests[1].body.equals(body)).toBe(true);

    await dashboardClient(relevo.url).act('requestReset', { email: shop.api.email });
    expect((await smtp.mailTo(shop.api.email)).link).toContain('/reset-password');

    const sweep = (token) => fetch(`${relevo.url}/api/sweep`, { headers: { authorization: `Bearer ${token}` } });
    gate.set('down');
    ids.push(...(await sendMany(shop.source, 5)));
    await expect.poll(() => relevo.process.stdout).toContain('The sweeper will hand these');
    expect((await sweep(SWEEP_TOKEN)).status).toBe(503);
    gate.set('open');
    expect((await sweep('wrong')).status).toBe(401);
    const sweepAndCount = async () => (
      expect((await sweep(SWEEP_TOKEN)).status).toBe(200),
      shop.receiver.requests.length
    );
    await expect.poll(sweepAndCount, { interval: 1000 }).toBe(12);
    await expectDelivered(shop, ids, 2);
  });
});

test('a flushed Redis loses no retry', async ({ skip }) => {
  if (!inngestBinary || !hasRedis) skip(NO_INNGEST);
  const redis = await forThisTest(startRedis());
  const inngest = await forThisTest(startInngest('start', { redisUrl: redis.url }));
  await expectRetriesRestored(inngest, () => execFileSync('redis-cli', ['-u', redis.url, 'FLUSHALL']));
});

test('only ids and counts reach Inngest', async () => {
  const inngest = await forThisTest(startInngestStandIn());
  const { relevo } = await relevoOn(inngest, { env: { RELEVO_RETRY_SCHEDULE: '100ms' } });
  const shop = await openShop(relevo, failingFirst());
  const { id } = await sendWebhook(shop.source, order({ note: 'private words' }));
  await expectDelivered(shop, [id], 2);

  const lane = { endpointId: shop.endpoint.id, workspaceId: shop.api.workspaceId, count: 1 };
  expect(inngest.events.length).toBeGreaterThan(1);
  for (const { data } of inngest.events) expect(data).toEqual({ dueAt: expect.any(Number), lanes: [lane] });
  expect(JSON.stringify(inngest.stepResults)).toContain(lane.endpointId);
  for (const secret of ['private', shop.source.secret, shop.endpoint.secret, shop.receiver.url]) {
    expect(JSON.stringify(inngest.stepResults)).not.toContain(secret);
  }
});

test.for(['', 'no', 'off'])('with INNGEST_DEV=%s, an unsigned call is refused', async (INNGEST_DEV) => {
  const { env } = await forThisTest(startInngestStandIn());
  const keys = { INNGEST_EVENT_KEY: 'key', INNGEST_SIGNING_KEY: randomBytes(32).toString('hex') };
  const relevo = await forThisTest(startRelevo({ env: { ...keys, INNGEST_BASE_URL: env.INNGEST_DEV, INNGEST_DEV } }));
  const event = { name: 'relevo/deliveries.due', data: { dueAt: 0, lanes: [] } };
  const body = JSON.stringify({ version: 2, event, events: [event], steps: {}, ctx: { run_id: 'run', attempt: 0 } });
  for (const method of ['POST', 'PUT']) {
    for (const headers of [{}, { 'x-inngest-signature': `t=${Math.round(Date.now() / 1000)}&s=${'0'.repeat(64)}` }]) {
      const answer = await fetch(`${relevo.url}/api/inngest?fnId=relevo-fan-out&stepId=step`, {
        method,
        body,
        headers,
      });
      expect([method, answer.status]).toEqual([method, 401]);
    }
  }
});
