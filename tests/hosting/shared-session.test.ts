import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { openDurablePglite } from '@/lib/platform/embedded/durable-pglite';
import { SharedSession } from '@/lib/platform/embedded/shared-session';
import { startUpkeep } from '@/lib/platform/embedded/upkeep';
import { embeddedDatabase } from '../support/database';

let data, database, session, server;
const folderOf = ({ env }) => path.join(env.RELEVO_DATA_DIR, 'database');

beforeAll(async () => {
  data = await embeddedDatabase();
  database = await openDurablePglite(folderOf(data));
  session = new SharedSession(database);
  server = createServer((socket) => session.attach(socket)).listen(`${data.env.RELEVO_DATA_DIR}/.s.PGSQL.5432`);
  await once(server, 'listening');
  await session.run('CREATE TABLE notes (id int UNIQUE DEFERRABLE INITIALLY DEFERRED)');
});

afterAll(async () => {
  await once(server.close(), 'close');
  await database.close();
  await data.remove();
});

async function connect() {
  const client = new pg.Client({ host: data.env.RELEVO_DATA_DIR, port: 5432, user: 'postgres' });
  await client.on('error', () => undefined).connect();
  onTestFinished(() => client.end());
  return client;
}

const insert = (client, id) => client.query('INSERT INTO notes VALUES ($1)', [id]);
const stored = (...ids) => session.run(`SELECT id FROM notes WHERE id IN (${ids}) ORDER BY id`);

test("a commit syncs the write-ahead log, which PGlite's own file system would not", async () => {
  async function inodesSyncedByCommit(pglite) {
    const inodes = [];
    const { fsyncSync } = fs;
    const spy = vi.spyOn(fs, 'fsyncSync').mockImplementation((file) => {
      inodes.push(fs.fstatSync(file).ino);
      fsyncSync(file);
    });
    await pglite.exec(`INSERT INTO installation_facts VALUES ('synced', 'yes')`).finally(() => spy.mockRestore());
    return inodes;
  }
  const [segment] = await session.run('SELECT pg_walfile_name(pg_current_wal_lsn())');
  expect(await inodesSyncedByCommit(database)).toContain(fs.statSync(path.join(folderOf(data), 'pg_wal', segment)).ino);

  const other = await embeddedDatabase();
  onTestFinished(other.remove);
  const startParams = [...PGlite.defaultStartParams, '-c', 'fsync=on', '-c', 'wal_sync_method=fsync'];
  const plain = await PGlite.create({ dataDir: folderOf(other), startParams });
  expect(await inodesSyncedByCommit(plain)).toEqual([]);
  await plain.close();
});

test('thousands of failed statements reach only the client that made them', async () => {
  const run = async (client) => {
    for (let n = 0; n < 1500; n++) {
      const divide = (by) => client.query('SELECT $1::int / $2::int AS n', [n, by]);
      expect(await divide(0).catch(({ code }) => code)).toBe('22012');
      expect((await divide(1)).rows).toEqual([{ n }]);
    }
  };
  await Promise.all([run(await connect()), run(await connect()), run(await connect())]);
});

test.each([
  ['a failed statement', 10, (client) => client.query('SELECT 1 / $1', [0]).catch(() => client.query('COMMIT'))],
  [
    'a failed COMMIT',
    20,
    (client) => insert(client, 20).then(() => expect(client.query('COMMIT')).rejects.toMatchObject({ code: '23505' })),
  ],
  ['a client that dies', 30, (client) => client.connection.stream.destroy()],
  ['a client that leaves', 40, (client) => client.end()],
  ['a client that dies mid-message', 50, (client) => client.connection.stream.end('Q\0\0\0\x40COMM')],
])('%s undoes its own transaction, and the write that waited for it is kept', async (_, id, fail) => {
  const [failing, waiting] = [await connect(), await connect()];
  await failing.query('BEGIN');
  await insert(failing, id);
  const written = insert(waiting, id + 1);
  await fail(failing);
  await written;
  expect(await stored(id, id + 1)).toEqual([`${id + 1}`]);
});

test('upkeep vacuums dead rows and checkpoints a long log', async () => {
  const client = await connect();
  const redo = () => session.run('SELECT redo_lsn FROM pg_control_checkpoint()');
  const before = await redo();
  await client.query('CREATE TABLE churn (n int, filler text)');
  await client.query(`INSERT INTO churn SELECT n, repeat('x', 1500) FROM generate_series(1, $1::int) n`, [50_000]);
  await client.query('DELETE FROM churn WHERE n > $1', [0]);

  onTestFinished(startUpkeep(session));
  await expect.poll(() => session.run(`SELECT pg_relation_size('churn')`), { timeout: 15_000 }).toEqual(['0']);
  await expect.poll(redo).not.toEqual(before);
});

test('answers are not kept in memory', async () => {
  setFlagsFromString('--expose-gc');
  const heldMib = () => (runInNewContext('gc')(), process.memoryUsage().heapUsed / 2 ** 20);
  const [client, before] = [await connect(), heldMib()];
  for (let count = 0; count < 400; count++) await client.query(`SELECT repeat('x', 250000)`);
  expect(heldMib() - before).toBeLessThan(20);
});
