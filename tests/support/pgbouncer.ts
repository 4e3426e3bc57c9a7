import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { launch } from './command';
import { findProgram } from './find-program';
import { freePort } from './ports';
import { until } from './until';

export const pgbouncerPath = findProgram('pgbouncer', '../sbin/pgbouncer');

/** PgBouncer in transaction mode. It wipes the session after each transaction, so nothing can lean on one by luck. */
export async function startPgbouncer(postgres) {
  const folder = await mkdtemp(path.join(tmpdir(), 'relevo-pgbouncer-'));
  await chmod(folder, 0o755);
  const port = await freePort();
  const lines = [
    '[databases]',
    `* = host=127.0.0.1 port=${postgres.port} user=postgres`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = any',
    'pool_mode = transaction',
    'default_pool_size = 3',
    'server_reset_query_always = 1',
    // It refuses to run as root.
    process.getuid() === 0 ? 'user = postgres' : '',
  ];
  await writeFile(path.join(folder, 'pgbouncer.ini'), lines.join('\n'));
  const server = launch(pgbouncerPath, ['pgbouncer.ini'], { cwd: folder });
  await until(() => server.stderr.includes('process up'));
  return { port, close: () => server.stop('SIGKILL').then(() => rm(folder, { recursive: true })) };
}
