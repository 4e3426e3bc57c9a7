// Runs a command with TEST_DATABASE_URL naming a throwaway PostgreSQL server.
import { spawnSync } from 'node:child_process';
import { startPostgres } from './postgres-server';

// Not UTC, so that no query can lean on the server's time zone.
const server = await startPostgres({ settings: ['max_connections=300', 'timezone=America/Bogota'] });
const [command, ...args] = process.argv.slice(2);
const { status } = spawnSync(command, args, {
  stdio: 'inherit',
  env: { ...process.env, TEST_DATABASE_URL: server.url },
});
await server.close();
process.exit(status ?? 1);
