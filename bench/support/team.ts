// Fills a workspace's smaller tables straight in the database: its team and keys to their limits, and its other logs.
import { idFloor } from '@/lib/platform/ids';
import { query } from '../../tests/support/database';

const SEED = `
  WITH given AS (SELECT $1::text AS workspace, $2::text AS source, $3::int AS entries, $4::text AS stamp),
  people AS (
    INSERT INTO users (id, email) SELECT 'usr_' || md5(n::text), 'member' || n || '@example.com' FROM generate_series(2, 250) n
    RETURNING id, email
  ), members AS (
    INSERT INTO memberships (workspace_id, user_id, role) SELECT workspace, id, 'member' FROM given, people
  ), keys AS (
    INSERT INTO api_keys (id, workspace_id, name, hint, hash)
    SELECT 'key_' || md5(n::text), workspace, 'Key ' || n, 'abcd', md5(n::text) FROM given, generate_series(2, 50) n
  ), entry AS (
    SELECT given.*, n, stamp || lpad(n::text, 11, '0') AS id, now() AT TIME ZONE 'UTC' AS at FROM given, generate_series(1, entries) n
  ), audited AS (
    INSERT INTO audit_entries (id, workspace_id, actor_type, actor_id, actor_name, action, target_id, details, created_at)
    SELECT 'aud' || id, workspace, 'user', 'usr_' || md5((2 + n % 249)::text), 'member' || 2 + n % 249 || '@example.com',
      'source.update', source, '{}', at FROM entry
  ), alerted AS (
    INSERT INTO alerts (id, workspace_id, kind, subject_id, subject_name, count, created_at, last_seen_at, resolved_at)
    SELECT 'alr' || id, workspace, 'events_held', source, 'Shop', 1, at, at, at FROM entry WHERE n % 10 = 0
  )
  INSERT INTO replays (id, workspace_id, action, request, total, taken, is_all_taken, created_at, finished_at)
  SELECT 'rpl' || id, workspace, 'retry', '{"action":"retry","filter":{}}', 1, 1, true, at, at FROM entry WHERE n % 10 = 0`;

/** 250 members, 50 keys, this many audit entries, and a tenth as many alerts and finished replays. */
export async function seedTeam(connection, { workspaceId, sourceId, entries }) {
  await query(connection, SEED, [workspaceId, sourceId, entries, idFloor('', new Date(Date.now() - 60_000))]);
  await query(connection, 'VACUUM ANALYZE users, memberships, api_keys, audit_entries, alerts, replays');
}
