// Each function here gives a way to start one kind of relay in front of a sink.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { apiClient } from '../../tests/support/api';
import { launch, projectDir } from '../../tests/support/command';
import { embeddedDatabase, postgresDatabase } from '../../tests/support/database';
import { freePort } from '../../tests/support/ports';
import { startRedis } from '../../tests/support/redis-server';
import { PASSWORD, startRelevo } from '../../tests/support/relevo';
import { until } from '../../tests/support/until';

const ALTERNATIVES = `${projectDir}bench/alternatives`;
/** What `npm start` sets. BENCH_BARE leaves it out, as a bare `relevo start` does. */
const ALLOCATOR = process.env.BENCH_BARE
  ? {}
  : { MALLOC_MMAP_THRESHOLD_: '1048576', MALLOC_TRIM_THRESHOLD_: '16777216' };

async function oneEndpoint(relevo, sink) {
  const api = await relevo.createAccount();
  return [(await api.connect(sink.url)).source];
}

/** Relevo as `npm start` runs it, dashboard included. Without `postgres` it uses the embedded database. */
export function relevo({ postgres, env, connect = oneEndpoint, launchServer, template } = {}) {
  return async (sink) => {
    const database = await (postgres ? postgresDatabase(postgres.url) : embeddedDatabase(template));
    // The limiter runs as always, but with room for more than one workspace is given by default.
    const server = await startRelevo({
      database,
      launchServer,
      dashboard: !process.env.BENCH_NO_DASHBOARD,
      env: { RELEVO_INGEST_RATE: '1000000', ...(!launchServer && ALLOCATOR), ...env },
    });
    return {
      server,
      targets: await connect(server, sink),
      pid: server.process.child.pid,
      storePids: postgres ? [postgres.pid()] : [],
      databaseUrl: database.env.DATABASE_URL,
      close: () => server.stop(process.env.BENCH_PROFILE ? 'SIGTERM' : 'SIGKILL').then(database.remove),
    };
  };
}

/** The same, from another checkout that has been built. Its own command makes the account, as the schemas may differ. */
export function relevoIn(checkout, { postgres } = {}) {
  const run = (args, options) => launch(process.execPath, [`${checkout}/bin/relevo.js`, ...args], options);
  async function connect({ url, env }, sink) {
    const created = await run(['user', 'create', '--email', 'bench@example.com', '--json'], { env, input: PASSWORD })
      .exited;
    return [(await apiClient(url, JSON.parse(created.stdout).apiKey).connect(sink.url)).source];
  }
  const launchServer = (env) => run(['start', ...(process.env.BENCH_NO_DASHBOARD ? ['--no-dashboard'] : [])], { env });
  return relevo({ postgres, connect, launchServer, template: '' });
}

/** The first page makes Next.js track every promise of its process, which must not slow the relay. */
export const afterPageView = (start) => async (sink) => {
  const relay = await start(sink);
  await (await fetch(`${relay.server.url}/sign-in`)).text();
  return relay;
};

export async function startAlternative(name, sink, env = {}) {
  if (!existsSync(`${ALTERNATIVES}/node_modules`))
    execSync('npm ci --ignore-scripts', { cwd: ALTERNATIVES, stdio: 'ignore' });
  const settings = {
    PORT: String(await freePort()),
    SECRET: 'benchmark',
    ENDPOINT_URL: sink.url,
    NODE_ENV: 'production',
    ...env,
  };
  const app = launch(process.execPath, [`${ALTERNATIVES}/${name}.js`], { env: settings });
  await until(() => app.hasExited || app.stderr.includes('ready'));
  if (app.hasExited) throw new Error(app.stderr);
  const targets = [{ url: `http://127.0.0.1:${settings.PORT}/in`, secret: settings.SECRET }];
  return { targets, pid: app.child.pid, close: () => app.stop('SIGKILL') };
}

export const bareProxy = () => (sink) => startAlternative('proxy', sink);

export const bullmq = () => async (sink) => {
  const redis = await startRedis(['--appendonly', 'yes', '--appendfsync', 'always']);
  const app = await startAlternative('bullmq', sink, { REDIS_PORT: String(redis.port) });
  return { ...app, storePids: [redis.pid], close: () => app.close().then(redis.close) };
};

export const graphile = (postgres) => async (sink) => {
  const { env, remove } = await postgresDatabase(postgres.url);
  const app = await startAlternative('graphile', sink, env);
  return { ...app, storePids: [postgres.pid()], databaseUrl: env.DATABASE_URL, close: () => app.close().then(remove) };
};
