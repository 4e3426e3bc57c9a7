import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { getAlertSettings } from '@/lib/alerts/alert-settings';
import { createChannel, deleteChannel, listChannels, testChannel, updateChannel } from '@/lib/alerts/channels';
import { listAlerts } from '@/lib/alerts/list-alerts';
import { raiseAlert } from '@/lib/alerts/raise-alert';
import { sendAlerts } from '@/lib/alerts/send-alerts';
import { db, transaction } from '@/lib/platform/db/database';
import { HOUR, MINUTE, SECOND } from '@/lib/platform/duration';
import { receiverForTest } from '../support/fixtures';
import { newTenant, useLibraryOnFakeClock } from '../support/in-process';
import { fc } from '../support/property';
import { startSmtpServer } from '../support/smtp-server';

const smtp = await startSmtpServer();
const context = useLibraryOnFakeClock(() => smtp.env);
afterAll(smtp.close);

async function sendAfter(ms) {
  vi.setSystemTime(Date.now() + ms);
  while (await sendAlerts());
}

function raise({ workspaceId }, kind, count = 0, subject = { subjectId: 'ep_1', subjectName: 'Shop' }) {
  const alert = { workspaceId, kind, ...subject, count };
  return transaction((tx) => raiseAlert(alert, tx, { isOver: true }));
}

/** A workspace whose alerts go only to a receiver. `taken` has those that it answered with 200. */
async function workspaceWithChannel() {
  const tenant = await newTenant();
  await db().ownerMail.create({ data: { workspaceId: tenant.workspaceId, kinds: [] } });
  const slack = { isUp: false, taken: [] };
  slack.receiver = await receiverForTest(({ body }) => (slack.isUp ? (slack.taken.push(JSON.parse(body)), 200) : 503));
  await createChannel(tenant, { address: slack.receiver.url });
  return { tenant, slack };
}

/** Raises one alert for a receiver. `sentAfter` moves the clock, sends what is due and counts the requests so far. */
async function alertFor(answer) {
  const receiver = await receiverForTest(answer);
  const { id } = await createChannel(context.tenant, { address: receiver.url });
  onTestFinished(() => deleteChannel(context.tenant, id));
  await testChannel(context.tenant, id);
  return async function sentAfter(ms) {
    await sendAfter(ms);
    return receiver.requests.length;
  };
}

test('a new alert is sent although the clock was set back an hour', async () => {
  const sentAfter = await alertFor(200);
  expect(await sentAfter(-HOUR)).toBe(1);
  expect(await sentAfter(2 * HOUR)).toBe(1);
});

test('a retry waits its own delay, and not also the hour that the clock was set back', async () => {
  const sentAfter = await alertFor(500);
  expect(await sentAfter(0)).toBe(1);
  expect(await sentAfter(-HOUR)).toBe(1);
  expect(await sentAfter(MINUTE - SECOND)).toBe(1);
  expect(await sentAfter(SECOND)).toBe(2);
});

test('an alert honours Retry-After, as a delivery does', async () => {
  const sentAfter = await alertFor((_, response) => void response.writeHead(429, { 'retry-after': '600' }).end());
  expect(await sentAfter(0)).toBe(1);
  expect(await sentAfter(9 * MINUTE)).toBe(1);
  expect(await sentAfter(MINUTE)).toBe(2);
});

test('an alert is tried six times, and its channel then shows why it failed', async () => {
  const sentAfter = await alertFor(502);
  for (let day = 0; day < 7; day++) expect(await sentAfter(24 * HOUR)).toBe(Math.min(day + 1, 6));
  expect((await listChannels(context.tenant)).data).toMatchObject([
    { lastError: 'http_status 502', nextAttemptAt: null },
  ]);
  const failed = (await listAlerts(context.tenant)).data.filter(({ failedMessages }) => failedMessages > 0);
  expect(failed).toMatchObject([{ waitingMessages: 0, failedMessages: 1 }]);
});

test('"recovered" follows "is failing", and does not wait for that one\'s next retry', async () => {
  const { tenant, slack } = await workspaceWithChannel();
  await raise(tenant, 'endpoint_failing');
  for (const ms of [0, MINUTE, 5 * MINUTE]) await sendAfter(ms);
  expect((await listChannels(tenant)).data).toMatchObject([{ lastError: 'http_status 503', waitingMessages: 1 }]);
  slack.isUp = true;
  await raise(tenant, 'endpoint_recovered');
  await sendAfter(0);
  expect(slack.taken.map(({ alert }) => alert.kind)).toEqual(['endpoint_failing', 'endpoint_recovered']);
  expect(slack.taken.map(({ text }) => text.includes('was raised 6 minutes ago'))).toEqual([true, false]);
});

test('new alerts to a channel that is down use up no retry of an older one', async () => {
  const { tenant, slack } = await workspaceWithChannel();
  for (let count = 0; count < 10; count++) await raise(tenant, 'events_held', count).then(() => sendAfter(0));
  slack.isUp = true;
  await sendAfter(MINUTE);
  expect(slack.taken.map(({ alert }) => alert.count)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
});

test('under any outages and changes of the clock, with two senders, each alert arrives once and in order, or counts as failed', async () => {
  const { tenant, slack } = await workspaceWithChannel();
  const step = fc.record({ isUp: fc.boolean(), raises: fc.nat(2), ms: fc.constantFrom(0, MINUTE, 13 * HOUR, -HOUR) });
  let raised = 0;
  const staysInOrder = fc.asyncProperty(fc.array(step, { maxLength: 8 }), async (steps) => {
    for (const { isUp, raises, ms } of [...steps, { isUp: true, raises: 1, ms: 0 }]) {
      slack.isUp = isUp;
      for (let count = 0; count < raises; count++) await raise(tenant, 'events_held', raised++);
      await Promise.all([sendAfter(ms), sendAfter(0)]);
    }
    const alerts = await db().alert.findMany({ where: { workspaceId: tenant.workspaceId }, orderBy: { count: 'asc' } });
    const kept = alerts.filter(({ failedMessages }) => failedMessages === 0);
    expect(slack.taken.map(({ alert }) => alert.count)).toEqual(kept.map(({ count }) => count));
  });
  await fc.assert(staysInOrder, { numRuns: 8 });
});

test("an owner's mail that is refused shows its cause, is kept, and does not count toward the ten a day", async () => {
  const tenant = await newTenant();
  const owner = async () => (await getAlertSettings(tenant)).owners[0];
  const { email } = await owner();
  smtp.refusing.add(email);
  for (let count = 1; count <= 3; count++) await raise(tenant, 'events_held', count).then(() => sendAfter(0));
  expect(await owner()).toMatchObject({ lastError: 'mail 451', waitingMessages: 3 });

  smtp.refusing.delete(email);
  for (let count = 4; count <= 11; count++) await raise(tenant, 'events_held', count);
  await sendAfter(0);
  expect(smtp.mailsTo(email).map(({ subject }) => parseInt(subject))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  expect(await owner()).toMatchObject({ lastError: 'unconfirmed', waitingMessages: 1 });
  expect(smtp.mailsTo(email)[0].text).toMatch(
    `Change that at http://localhost:3000/workspaces/${tenant.workspaceId}/open?next=%2Falerts`,
  );
});

test('channels on one host get different names, and an address or a name that exists is refused', async () => {
  const [tenant, { url, port }] = [await newTenant(), await receiverForTest()];
  const add = (path, name) => createChannel(tenant, { address: url + path, name });
  const channels = [await add('/a'), await add('/b'), await add('/c', '#orders')];
  expect(channels.map(({ name }) => name)).toEqual([`127.0.0.1:${port}`, `127.0.0.1:${port} (2)`, '#orders']);
  await expect(add('/c#again')).rejects.toMatchObject({
    code: 'channel_exists',
    values: { field: 'address', name: '#orders' },
  });
  await expect(updateChannel(tenant, channels[0].id, { name: '#Orders' })).rejects.toMatchObject({
    code: 'channel_name_taken',
  });
  const twice = await Promise.allSettled([add('/d'), add('/d')]);
  expect(twice.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['channel_exists']);
});

test('alerts tell two endpoints on one host apart, without the path of either', async () => {
  const { url, port } = await receiverForTest();
  const ids = [];
  for (const path of ['/hush-1', '/hush-2']) ids.push((await context.accept(url + path, 0)).lane.endpointId);
  for (const subjectId of ids)
    await raise(context.tenant, 'endpoint_paused', 0, { subjectId, subjectName: `127.0.0.1:${port}` });
  const alerts = (await listAlerts(context.tenant)).data.filter(({ kind }) => kind === 'endpoint_paused');
  expect(alerts.map(({ subjectName }) => subjectName).reverse()).toEqual(
    ids.map((id) => `127.0.0.1:${port} (ep_…${id.slice(-6)})`),
  );
});
