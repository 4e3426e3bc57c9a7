import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launch, projectDir, runRelevo } from '../support/command';
import { addressOf, embeddedDatabase, postgresDatabase, postgresUrl, query } from '../support/database';
import { forThisTest } from '../support/fixtures';
import { order, sendWebhook } from '../support/omnibuy';
import { PASSWORD, startRelevo } from '../support/relevo';
import { openShop } from '../support/shop';

const engine = readdirSync(`${projectDir}node_modules/@prisma/engines`).find((name) =>
  name.startsWith('schema-engine'),
);
const NO_ENGINE = "Prisma's schema engine is absent, so the schema was NOT compared. Run npm rebuild @prisma/engines.";

let database;
beforeAll(async () => void (database = await (postgresUrl ? postgresDatabase() : embeddedDatabase(null))));
afterAll(() => database.remove());

const create = (email) => runRelevo(['user', 'create', '--email', email], { env: database.env, input: PASSWORD });

test('two processes can migrate a new database at once', async () => {
  expect(await Promise.all([create('a@example.com'), create('b@example.com')])).toMatchObject([
    { code: 0 },
    { code: 0 },
  ]);
});

test('the migrations give the Prisma schema', async ({ skip }) => {
  if (!engine) {
    console.warn(NO_ENGINE);
    skip(NO_ENGINE);
  }
  await forThisTest(startRelevo({ database }));
  const env = {
    DATABASE_URL:
      database.env.DATABASE_URL ??
      `postgresql://postgres@localhost/postgres?sslmode=disable&host=${await database.socketFolder()}`,
    PRISMA_SCHEMA_ENGINE_BINARY: `${projectDir}node_modules/@prisma/engines/${engine}`,
    CHECKPOINT_DISABLE: '1',
  };
  const args = ['migrate', 'diff', '--from-config-datasource', '--to-schema', 'prisma/schema', '--exit-code'];
  const diff = await launch(`${projectDir}node_modules/.bin/prisma`, args, { env, cwd: projectDir }).exited;
  expect(diff, diff.stderr).toMatchObject({ code: 0, stdout: expect.stringContaining('No difference') });
});

test('a release that was under way before migrations 0011 and 0012 can be cancelled, and its body arrives whole', async () => {
  const relevo = await forThisTest(startRelevo());
  const { api, source, endpoint, receiver } = await openShop(relevo);
  const sql = async (text) => query(await addressOf(relevo.database), text);
  const body = order({ timestamp: 1, note: 'compressible '.repeat(5000) });
  await sql('ALTER TABLE payloads ALTER body SET COMPRESSION pglz');
  await sendWebhook(source, body);
  await api.post(`/endpoints/${endpoint.id}/pause`);
  const replay = await api.post('/replays', { action: 'release' });
  await expect.poll(() => api.all('/deliveries')).toHaveLength(1);
  await sql('ALTER TABLE events DROP routing_before');
  await sql(`DELETE FROM _prisma_migrations WHERE left(migration_name, 4) IN ('0011', '0012')`);
  await relevo.stop();
  await relevo.start();

  await api.post(`/replays/${replay.id}/cancel`);
  await expect.poll(() => api.all('/events')).toMatchObject([{ status: 'held' }]);
  await api.post(`/endpoints/${endpoint.id}/resume`);
  await api.post('/replays', { action: 'release' });
  expect((await receiver.received(1))[0].body.toString()).toBe(body);
});

test('a database that a newer Relevo has migrated is refused', async () => {
  await forThisTest(startRelevo({ database }));
  await query(
    await addressOf(database),
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at) VALUES ('x', '', '9999_later', now())`,
  );
  expect(await create('c@example.com')).toMatchObject({ code: 1, stderr: expect.stringContaining('newer Relevo') });
});
