import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { sendMany } from '../conformance/shared';
import { launchRelevo, runRelevo } from '../support/command';
import { receiverForTest, useRelevo } from '../support/fixtures';
import { order, sendWebhook, signature } from '../support/omnibuy';
import { freePort } from '../support/ports';
import { until } from '../support/until';

const context = useRelevo({ env: { RELEVO_RETRY_SCHEDULE: '10ms' } });
const asUser = (more) => ({ env: { RELEVO_URL: context.relevo.url, RELEVO_API_KEY: context.api.apiKey, ...more } });
const run = (...args) => runRelevo(args, asUser());
const linesOf = ({ stdout }) => stdout.split('\n').filter(Boolean);

async function following(...args) {
  const command = launchRelevo(args, asUser());
  onTestFinished(() => command.stop('SIGKILL'));
  await until(() => command.stderr.includes('Waiting'));
  return command;
}

test('login saves a key that works, for its own server only', async () => {
  const env = { XDG_CONFIG_HOME: mkdtempSync(`${tmpdir()}/relevo-login-`) };
  onTestFinished(() => rmSync(env.XDG_CONFIG_HOME, { recursive: true }));
  const login = (input) => runRelevo(['login', '--url', `${context.relevo.url}/`], { env, input });

  expect((await login('wrong')).code).toBe(3);
  expect((await login(` ${context.api.apiKey}\r\n`)).code).toBe(0);
  expect(statSync(`${env.XDG_CONFIG_HOME}/relevo/login.json`).mode & 0o777).toBe(0o600);
  expect((await runRelevo(['events', 'list'], { env })).code).toBe(0);

  const other = await receiverForTest();
  expect((await runRelevo(['events', 'list'], { env: { ...env, RELEVO_URL: other.url } })).code).toBe(3);
  expect(other.requests).toEqual([]);
});

test('exit codes tell wrong usage, a refusal and a server that is away apart', async () => {
  const results = await Promise.all([
    run('events', 'list', '--nope'),
    run('events', 'list', '--status', 'lost'),
    run('retry'),
    run('events', 'show', 'evt_none', '--json'),
    runRelevo(['events', 'list'], asUser({ RELEVO_URL: `http://127.0.0.1:${await freePort()}` })),
  ]);
  expect(results.map(({ code }) => code)).toEqual([2, 2, 2, 1, 4]);
  expect(JSON.parse(results[3].stderr).error.code).toBe('not_found');
});

test('no control character of a payload is printed, and --raw keeps every byte', async () => {
  const { source } = await context.api.connect();
  const hostile = '\x1b]0;title\x07\x9b2J\u202e\r';
  const body = order({ id: hostile, type: hostile }) + '\r';
  const tail = await following('events', 'tail', '--source', source.id);
  const { id } = await sendWebhook(source, body);
  const raw = await sendWebhook(source, hostile);
  await until(() => linesOf(tail).length === 2);

  const results = await Promise.all([
    run('events', 'list', '--source', source.id),
    run('events', 'show', raw.id),
    run('events', 'show', id, '--json'),
  ]);
  for (const { stdout } of [tail, ...results]) {
    expect(stdout).toContain('\\u001b]0;title');
    expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect(JSON.parse(results[2].stdout).type).toBe(hostile);
  expect((await run('events', 'show', id, '--raw')).stdout).toBe(body);
});

test('retry waits for the result, of one delivery or of a filter', async () => {
  const { api } = context;
  const receiver = await receiverForTest(500);
  const { source, endpoint } = await api.connect(receiver.url);
  await Promise.all([1, 2, 3].map(() => sendWebhook(source)));
  await expect.poll(() => api.all('/deliveries?status=failed')).toHaveLength(3);
  const [{ id }] = await api.all('/deliveries?status=failed');

  expect(await run('retry', id)).toMatchObject({ code: 1, stdout: expect.stringContaining('is failed: 500') });
  const again = await run('retry', '--all');
  const report = /^Retried 3 of 3\. Still undelivered: 3\.\n3 failed again +http:[^?]+(\/deliveries\?\S+)\n$/;
  expect(again).toMatchObject({ code: 1, stdout: expect.stringMatching(report) });
  expect((await api.get(again.stdout.match(report)[1])).data).toHaveLength(3);
  receiver.answer = 200;
  expect(await run('retry', id)).toMatchObject({ code: 0, stdout: expect.stringContaining('is succeeded: 200') });
  expect((await run('retry', '--all', '--dry-run', '--json')).stdout).toBe('{"total":2,"isExact":true}\n');
  const { code, stdout } = await run('retry', '--endpoint', endpoint.id, '--since', '1h', '--json');
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { status: 'done', done: 2, undelivered: 0 }]);
});

test('listen forwards each event once and intact, through sleep and a restart, and leaves endpoints alone', async () => {
  const { api, relevo } = context;
  const [real, local] = [await receiverForTest(), await receiverForTest(202)];
  const { source, endpoint } = await api.connect(real.url);
  await sendWebhook(source);
  const listener = await following(
    'listen',
    '--source',
    source.id,
    '--forward-to',
    local.url,
    '--sign-as',
    endpoint.id,
    '--json',
  );

  const body = '{"b": 1.0,  "a":"\\u00e9"}\n';
  const first = await sendWebhook(source, body);
  const [request] = await local.received(1);
  expect([request.body.toString(), request.headers['x-omnibuy-signature']]).toEqual([
    body,
    signature(body, source.secret),
  ]);
  expect(new Webhook(endpoint.secret).verify(request.body, request.headers)).toEqual({ b: 1, a: 'é' });

  await sendWebhook(source, order({ timestamp: 1 }));
  const [held] = await api.all(`/events?sourceId=${source.id}&status=held`);
  await until(() => linesOf(listener).length === 2);
  await relevo.stop();
  await until(() => listener.stderr.includes('Trying again'));
  listener.child.kill('SIGSTOP');
  await relevo.start();
  const missed = await sendMany(source, 260);
  listener.child.kill('SIGCONT');
  await local.received(261);

  await sendWebhook({ ...source, secret: 'later' });
  await sendWebhook(source);
  await local.received(262);

  // Both appear behind events that have been forwarded.
  await api.post(`/events/${held.id}/release`);
  await api.patch(`/sources/${source.id}`, { secret: 'later' });
  await api.post(`/sources/${source.id}/recheck-rejections`);
  await until(() => linesOf(listener).length === 265);

  const forwarded = local.requests.map(({ headers }) => headers['webhook-id']);
  expect(forwarded.slice(0, 261)).toEqual([first.id, ...missed].sort());
  expect([forwarded.length, new Set(forwarded).size, forwarded.includes(held.id)]).toEqual([264, 264, true]);
  expect(JSON.parse(linesOf(listener)[0])).toMatchObject({ id: first.id, statusCode: 202 });
  await expect.poll(() => real.requests.length).toBe(265);
});

test('a client command loads neither Next nor Prisma', async () => {
  const folder = mkdtempSync(`${tmpdir()}/relevo-coverage-`);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await runRelevo(['events', 'list'], asUser({ NODE_V8_COVERAGE: folder }));
  const [file] = readdirSync(folder);
  const packages = JSON.parse(readFileSync(`${folder}/${file}`, 'utf8')).result.flatMap(
    ({ url }) => /node_modules\/([^/]+)/.exec(url)?.[1] ?? [],
  );
  expect([...new Set(packages)].sort()).toEqual(['commander', 'dotenv']);
});
