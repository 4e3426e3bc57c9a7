import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { parse } from 'dotenv';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { sendMany } from '../conformance/shared';
import { runRelevo } from '../support/command';
import { addressOf, embeddedDatabase, postgresDatabase, query } from '../support/database';
import { forThisTest } from '../support/fixtures';
import { sendWebhook } from '../support/omnibuy';
import { hasPostgres, startPostgres } from '../support/postgres-server';
import { startRelevo } from '../support/relevo';
import { openShop } from '../support/shop';

const AWKWARD_SCHEMA = `
  CREATE TABLE "Notes" (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, parent bigint REFERENCES "Notes", tags text[], "order" jsonb,
    twice bigint GENERATED ALWAYS AS (id * 2) STORED, writes int NOT NULL DEFAULT 0);
  CREATE FUNCTION count_write() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.writes = NEW.writes + 1; RETURN NEW; END';
  CREATE TRIGGER count_write BEFORE INSERT ON "Notes" FOR EACH ROW EXECUTE FUNCTION count_write()`;

async function contentsOf(address) {
  const tables = await query(address, `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
  const contents = {};
  for (const { tablename } of tables.filter(({ tablename }) => tablename !== '_prisma_migrations')) {
    const rows = await query(address, `SELECT md5(t::text) FROM "${tablename}" t`);
    contents[tablename] = rows.map(({ md5 }) => md5).sort();
  }
  return contents;
}

async function embeddedCopy(template) {
  const database = await embeddedDatabase(template);
  onTestFinished(database.remove);
  return database;
}

describe.skipIf(!hasPostgres)('moving and restoring', () => {
  let postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
    await query(postgres.url, 'CREATE ROLE ordinary LOGIN');
  });
  afterAll(() => postgres.close());

  async function ordinaryDatabase() {
    const url = new URL((await postgresDatabase(postgres.url)).env.DATABASE_URL);
    await query(postgres.url, `ALTER DATABASE ${url.pathname.slice(1)} OWNER TO ordinary`);
    return Object.assign(url, { username: 'ordinary' }).href;
  }

  test('an embedded backup is restored, moved whole into PostgreSQL, dumped and restored again', async () => {
    const relevo = await forThisTest(
      startRelevo({ database: await embeddedCopy(), env: { RELEVO_RETRY_SCHEDULE: '1h' } }),
    );
    const { api, source, receiver, awaitRetrying } = await openShop(relevo, 500);
    const bytes = randomBytes(5 * 2 ** 20);
    const { id } = await sendWebhook(source, bytes);
    await sendMany(source, 30);
    await awaitRetrying(31);
    await relevo.stop();

    await relevo.start((await embeddedCopy(relevo.env.RELEVO_DATA_DIR)).env);
    const { RELEVO_DATA_DIR } = relevo.env;
    const [to, dumpedTo] = [await ordinaryDatabase(), await ordinaryDatabase()];
    const move = (to) => runRelevo(['database', 'move', '--to', to], { env: { RELEVO_DATA_DIR } });
    expect(await move(to)).toMatchObject({ code: 1, stderr: expect.stringContaining('already using the data folder') });
    await relevo.stop();

    const moved = await move(to);
    expect(moved).toMatchObject({ code: 0, stderr: expect.stringContaining('events: 31 of 31 rows') });
    await expect(relevo.start()).rejects.toThrow('was moved to PostgreSQL');

    execFileSync('pg_restore', ['--no-owner', '--dbname', dumpedTo], {
      input: execFileSync('pg_dump', ['--format=custom', to], { maxBuffer: Infinity }),
    });
    await relevo.start({ ...parse(moved.stdout), DATABASE_URL: dumpedTo });
    await awaitRetrying(31);
    receiver.answer = 200;
    await api.post(`/deliveries/${(await api.deliveryOnce(id, 'retrying')).id}/retry`);
    await api.deliveryOnce(id, 'succeeded');
    expect(receiver.requests.findLast(({ headers }) => headers['webhook-id'] === id).body.equals(bytes)).toBe(true);
    expect((await sendWebhook(source)).status).toBe(200);
  });

  test('every table and sequence arrives unchanged, no trigger fires, and accounts are never overwritten', async () => {
    const database = await embeddedCopy();
    const relevo = await forThisTest(startRelevo({ database }));
    await relevo.createAccount();
    const [from, to] = [await addressOf(database), await ordinaryDatabase()];
    for (const address of [from, to]) await query(address, AWKWARD_SCHEMA);
    await query(
      from,
      `INSERT INTO "Notes" (parent, tags, "order")
       SELECT 6000, ARRAY['a,"b\\', NULL, 'NULL'], '{"ñ": 9007199254740993}' FROM generate_series(1, 6000)`,
    );
    const before = await contentsOf(from);
    await relevo.stop();
    const other = await embeddedCopy();

    const move = ({ env }) => runRelevo(['database', 'move'], { env: { ...env, DATABASE_URL: to } });
    expect(await move(database)).toMatchObject({ code: 0 });
    expect(await move(other)).toMatchObject({ code: 1, stderr: expect.stringContaining('already has accounts') });
    expect(await contentsOf(to)).toEqual(before);
    expect(await query(to, 'INSERT INTO "Notes" DEFAULT VALUES RETURNING id, writes')).toEqual([
      { id: '6001', writes: 1 },
    ]);
    await expect(query(to, 'INSERT INTO "Notes" (parent) VALUES (0)')).rejects.toThrow('foreign key');
  });
});
