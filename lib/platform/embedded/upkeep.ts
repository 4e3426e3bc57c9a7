import type { SharedSession } from './shared-session';

const INTERVAL_MS = 2000;

// As in autovacuum, a table is due once enough of it has changed, so the cost per row stays level.
const DUE_STATEMENTS = `
  SELECT 'VACUUM ' || relid::regclass FROM pg_stat_user_tables WHERE n_dead_tup > 5000 + n_live_tup / 4
  UNION ALL
  SELECT 'ANALYZE ' || relid::regclass FROM pg_stat_user_tables WHERE n_mod_since_analyze > 5000 + n_live_tup
  UNION ALL
  SELECT 'CHECKPOINT' FROM pg_control_checkpoint() WHERE pg_current_wal_lsn() - redo_lsn > 64 * 1024 * 1024`;

/** PGlite neither vacuums nor checkpoints by itself. Returns the function that stops this stand-in. */
export function startUpkeep(session: SharedSession): () => void {
  const timer = setInterval(async () => {
    await session.run('SELECT pg_stat_force_next_flush()');
    for (const statement of await session.run(DUE_STATEMENTS)) await session.run(statement);
  }, INTERVAL_MS);
  return () => clearInterval(timer);
}
