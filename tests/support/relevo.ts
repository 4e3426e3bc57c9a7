import { randomUUID } from 'node:crypto';
import { apiClient } from './api';
import { launchRelevo, runRelevo } from './command';
import { freshDatabase } from './database';
import { freePort } from './ports';
import { until } from './until';

export const PASSWORD = 'correct horse battery';

/**
 * Runs `relevo start` as a user would. Without a `database` it gets a new one, which `close` removes.
 * `launchServer` runs it in some other way.
 */
export async function startRelevo({ env: given = {}, database: shared, dashboard = false, launchServer } = {}) {
  launchServer ??= (env) => launchRelevo(['start', ...(dashboard ? [] : ['--no-dashboard'])], { env });
  const database = shared ?? (await freshDatabase());
  const env = { PORT: String(await freePort()), RELEVO_ALLOWED_NETWORKS: '127.0.0.0/8', ...database.env, ...given };

  const relevo = {
    env,
    database,
    url: `http://localhost:${env.PORT}`,
    process: undefined,

    /** Starts again after `stop`, on the same port and database. */
    async start(changes = {}) {
      Object.assign(env, changes);
      const server = (relevo.process = launchServer(env));
      await until(
        () => server.hasExited || server.stderr.includes('is ready') || server.stdout.includes('Ready in'),
        120_000,
      );
      if (server.hasExited) throw new Error(`Relevo did not start:\n${server.stderr}${server.stdout}`);
    },

    stop: (signal) => relevo.process.stop(signal),

    async close() {
      await relevo.stop('SIGKILL');
      if (!shared) await database.remove();
    },

    /** A new user with a workspace, and a client for its API. */
    async createAccount(email = `${randomUUID()}@example.com`, password = PASSWORD) {
      const { code, stdout, stderr } = await runRelevo(['user', 'create', '--email', email, '--json'], {
        env,
        input: password,
      });
      if (code !== 0) throw new Error(stderr);
      const { workspaceId, apiKey } = JSON.parse(stdout);
      return { email, workspaceId, apiKey, ...apiClient(relevo.url, apiKey) };
    },
  };
  await relevo.start();
  return relevo;
}
