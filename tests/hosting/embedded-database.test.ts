import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runRelevo } from '../support/command';
import { embeddedDatabase } from '../support/database';
import { sendWebhook } from '../support/omnibuy';
import { freePort } from '../support/ports';
import { startRelevo } from '../support/relevo';

let database, relevo, api;

beforeAll(async () => {
  database = await embeddedDatabase();
  relevo = await startRelevo({ database });
  api = await relevo.createAccount();
});

afterAll(async () => {
  await relevo.close();
  await database.remove();
});

const startAnother = async (env) =>
  runRelevo(['start', '--no-dashboard'], { env: { ...relevo.env, PORT: String(await freePort()), ...env } });

test('only the owner can reach the data, the keys and the socket', async () => {
  const folder = database.env.RELEVO_DATA_DIR;
  const paths = [folder, path.join(folder, 'keys.json'), await database.socketFolder()];
  expect(paths.map((name) => statSync(name).mode & 0o777)).toEqual([0o700, 0o600, 0o700]);
});

test('a second server on the folder is refused, and the first goes on', async () => {
  expect(await startAnother()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already using the data folder'),
  });
  expect((await api.call('GET', '/sources')).status).toBe(200);
});

test('SIGKILL under load loses no acknowledged event, and the next start clears the old socket', async () => {
  const { source } = await api.connect();
  const oldSocket = await database.socketFolder();
  const acknowledged = [];
  async function keepSending() {
    for (;;) {
      const { status, id } = await sendWebhook(source);
      if (status === 200 && acknowledged.push(id) === 300) await relevo.stop('SIGKILL');
    }
  }
  await Promise.allSettled(Array.from({ length: 16 }, keepSending));
  await relevo.process.exited;
  await relevo.start();

  const stored = new Set((await api.all(`/events?sourceId=${source.id}`)).map(({ id }) => id));
  expect(acknowledged.length).toBeGreaterThanOrEqual(300);
  expect(acknowledged.filter((id) => !stored.has(id))).toEqual([]);
  expect(existsSync(oldSocket)).toBe(false);
});

test('several `user create` work at once, with the server running, stopped or starting', async () => {
  const createThree = () => Promise.all([1, 2, 3].map(() => relevo.createAccount()));
  const accounts = await createThree();
  await relevo.stop();
  accounts.push(...(await createThree()));
  accounts.push(...(await Promise.all([createThree(), relevo.start()]))[0]);

  for (const account of accounts) expect(await account.all('/sources')).toMatchObject([{ name: 'OmniBuy' }]);
});

test('a wrong encryption key stops the start, and leaves no socket', async () => {
  await relevo.stop();
  expect(await startAnother({ RELEVO_ENCRYPTION_KEY: 'k'.repeat(32) })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('RELEVO_ENCRYPTION_KEY does not match'),
  });
  expect(existsSync(await database.socketFolder())).toBe(false);
});
