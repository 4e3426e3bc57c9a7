import { readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { projectDir } from '../support/command';
import { addressOf, postgresDatabase, postgresUrl, query } from '../support/database';

const folder = `${projectDir}prisma/migrations`;
const migrations = (isWanted) =>
  readdirSync(folder)
    .filter((name) => /^\d/.test(name) && isWanted(parseInt(name)))
    .map((name) => readFileSync(`${folder}/${name}/migration.sql`, 'utf8'))
    .join('\n');

async function emptyDatabase() {
  const database = await postgresDatabase();
  onTestFinished(() => database.remove());
  return async (text) => query(await addressOf(database), text);
}

test.runIf(postgresUrl)(
  "an upgrade leaves owners' mail off where it was off, and raises nothing for Stripe's retries",
  async () => {
    const sql = await emptyDatabase();
    await sql(`${migrations((number) => number <= 12)}
    INSERT INTO workspaces (id, name) VALUES ('off', ''), ('some', '');
    INSERT INTO owner_mail VALUES ('off', '{}'), ('some', '{limit_near}');
    INSERT INTO sources (id, workspace_id, name, provider, token, secret)
      SELECT name, 'some', name, name, name, '' FROM unnest(ARRAY['stripe', 'omnibuy']) name;
    INSERT INTO rejections (id, workspace_id, source_id, reason, trust, size, headers, body, received_at)
      SELECT id, 'some', id, 'duplicate_differs', 'signed', 1, '{}', 'x', now() FROM sources`);
    await sql(migrations((number) => number > 12));

    expect(await sql('SELECT kinds FROM owner_mail ORDER BY workspace_id')).toEqual([
      { kinds: [] },
      {
        kinds: [
          'limit_near',
          'ids_reused',
          'bodies_too_large',
          'rejections_dropped',
          'requests_missed',
          'requests_over_limit',
        ],
      },
    ]);
    expect(await sql('SELECT id FROM rejections')).toHaveLength(2);
    expect(await sql('SELECT source_id, count, bytes::int FROM rejection_totals')).toEqual([
      { source_id: 'omnibuy', count: 1, bytes: 3 },
    ]);
  },
);

test.runIf(postgresUrl)(
  'an upgrade finds whose each channel is, numbers those that look the same, and keeps waiting alerts',
  async () => {
    const sql = await emptyDatabase();
    await sql(`${migrations((number) => number <= 12)}
    INSERT INTO workspaces (id, name) VALUES ('ws', '');
    INSERT INTO users (id, email) SELECT name, name || '@example.com' FROM unnest(ARRAY['ana', 'bo', 'gone']) name;
    INSERT INTO memberships (workspace_id, user_id, role) VALUES ('ws', 'ana', 'owner'), ('ws', 'bo', 'member');
    INSERT INTO api_keys (id, workspace_id, user_id, name, hash, hint) VALUES ('key', 'ws', 'bo', '', '', '');
    INSERT INTO alert_channels (id, workspace_id, type, address, label, language)
      SELECT id, 'ws', 'webhook', '', 'host', 'en' FROM unnest(ARRAY['ana', 'gone', 'key']) id
      UNION ALL SELECT 'mail', 'ws', 'email', '', 'bo@example.com', 'en';
    INSERT INTO audit_entries (id, workspace_id, actor_type, actor_id, action, target_id, details, created_at)
      SELECT id, 'ws', CASE id WHEN 'key' THEN 'key' ELSE 'user' END, id, 'alert.addChannel', id, '{}', now() FROM alert_channels;
    INSERT INTO alerts VALUES ('alert', 'ws', 'test', '', '', 0, now(), now());
    INSERT INTO alert_messages VALUES ('1', 'alert', 'mail', NULL, 0, now()), ('2', 'alert', NULL, 'ana', 0, now())`);
    await sql(migrations((number) => number > 12));

    expect((await sql('SELECT id, user_id, name FROM alert_channels ORDER BY id')).map(Object.values)).toEqual([
      ['ana', 'ana', null],
      ['gone', null, 'host (2)'],
      ['key', 'bo', 'host (3)'],
      ['mail', 'bo', null],
    ]);
    expect(await sql('SELECT recipient FROM alert_messages ORDER BY id')).toEqual([
      { recipient: 'mail' },
      { recipient: 'ws ana' },
    ]);
  },
);
