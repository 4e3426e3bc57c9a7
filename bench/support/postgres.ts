import { query } from '../../tests/support/database';
import { startPostgres } from '../../tests/support/postgres-server';

const TUNED = ['jit=off', 'shared_buffers=1GB', 'max_wal_size=4GB'];

/** Runs `work` with a new PostgreSQL server, with fsync and synchronous commits on, that counts its statements. */
export async function withPostgres(work, { tuned = true } = {}) {
  const counting = ['shared_preload_libraries=pg_stat_statements', 'max_connections=200'];
  const postgres = await startPostgres({ settings: [...counting, ...(tuned ? TUNED : [])] });
  try {
    await query(postgres.url, 'CREATE EXTENSION pg_stat_statements');
    return await work(postgres);
  } finally {
    await postgres.close();
  }
}
