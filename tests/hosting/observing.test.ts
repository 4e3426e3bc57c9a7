import { expect, test } from 'vitest';
import { sendMany } from '../conformance/shared';
import { useRelevo } from '../support/fixtures';
import { order, sendWebhook } from '../support/omnibuy';
import { openShop } from '../support/shop';
import { failingFirst } from '../support/traffic';

const TOKEN = 'a-token-for-prometheus-of-40-characters!';
const context = useRelevo({
  env: { RELEVO_METRICS_TOKEN: TOKEN, RELEVO_LOG_LEVEL: 'debug', RELEVO_RETRY_SCHEDULE: '50ms' },
});

const get = (path, token) => fetch(context.relevo.url + path, { headers: { authorization: `Bearer ${token}` } });
const logLines = () =>
  context.relevo.process.stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

test('an event can be followed through the log and the metrics, which hold no secret, token or body', async () => {
  const { api, source, endpoint } = await openShop(context.relevo, failingFirst());
  const body = order({ note: 'private words' });
  const accepted = await sendWebhook(source, body);
  await sendWebhook(source, body);
  const refused = await sendWebhook({ ...source, secret: 'wrong' }, body);
  const unknown = await api.call('GET', `/sources/${source.secret}`);
  const delivery = await api.deliveryOnce(accepted.id, 'succeeded');

  const requestId = ({ headers }) => headers.get('x-request-id');
  const expected = [
    { level: 'debug', requestId: requestId(accepted), eventId: accepted.id, sourceId: source.id },
    { level: 'info', requestId: requestId(refused), reason: 'signature_wrong', status: 401 },
    { level: 'info', requestId: requestId(unknown), route: '/api/v1/sources/:id', status: 404 },
    { level: 'info', eventId: accepted.id, deliveryId: delivery.id, statusCode: 500 },
    { level: 'debug', eventId: accepted.id, deliveryId: delivery.id, statusCode: 200 },
  ];
  await expect.poll(logLines).toEqual(expect.arrayContaining(expected.map((line) => expect.objectContaining(line))));

  const metrics = await (await get('/api/metrics', TOKEN)).text();
  expect(metrics.split('\n')).toEqual(
    expect.arrayContaining([
      'relevo_events_accepted_total 1',
      'relevo_events_duplicate_total 1',
      'relevo_requests_rejected_total{reason="signature_wrong"} 1',
      `relevo_attempts_total{outcome="${delivery.attempts.find(({ error }) => error).error}"} 1`,
      'relevo_attempts_total{outcome="succeeded"} 1',
      'relevo_answer_seconds_count 3',
      'relevo_attempt_seconds_count 2',
      'relevo_oldest_due_delivery_seconds 0',
    ]),
  );
  const { stdout, stderr } = context.relevo.process;
  for (const secret of [source.secret, source.url.split('/').at(-1), endpoint.secret, api.apiKey, TOKEN, 'private']) {
    expect(stdout + stderr + metrics).not.toContain(secret);
  }
});

test('the metrics show a backlog waiting', async () => {
  const { source } = await openShop(context.relevo, () => undefined);
  // More than an endpoint takes at a time.
  await sendMany(source, 140);
  const age = /^relevo_oldest_due_delivery_seconds (.+)$/m.exec(await (await get('/api/metrics', TOKEN)).text())[1];
  expect(Number(age)).toBeGreaterThan(0);
});

test('an operator route needs its own token, and does not exist without one', async () => {
  for (const token of ['', TOKEN.slice(1), context.api.apiKey]) {
    expect((await get('/api/metrics', token)).status).toBe(401);
  }
  for (const token of ['', TOKEN]) expect((await get('/api/sweep', token)).status).toBe(404);
});

test('a flood of refusals does not write a line for each, and the log says how many it skipped', async () => {
  const flood = (count) => Promise.all(Array.from({ length: count }, () => get('/in/nobody').then((r) => r.text())));
  const lines = () => logLines().filter(({ reason }) => reason === 'method_not_allowed');
  await flood(300);
  await expect.poll(() => flood(1).then(() => lines().some(({ skipped }) => skipped > 0))).toBe(true);
  expect(lines().length).toBeLessThan(300);
});
