import { randomBytes } from 'node:crypto';
import { launch } from './command';
import { postgresDatabase, postgresUrl } from './database';
import { freePort } from './ports';
import { until } from './until';

export const inngestBinary = process.env.INNGEST_SERVER_BINARY;
export const NO_INNGEST = "Needs Inngest's server: set INNGEST_SERVER_BINARY and run npm run test:inngest";

/**
 * A real Inngest server, as `inngest dev` or `inngest start`. `env` holds the settings that point Relevo at it. Without
 * a `redisUrl` it keeps its queue in memory, so a restart loses every sleeping run.
 */
export async function startInngest(mode, { redisUrl, postgresServerUrl = postgresUrl } = {}) {
  const database = await postgresDatabase(postgresServerUrl);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const [eventKey, signingKey] = [randomBytes(16).toString('hex'), randomBytes(32).toString('hex')];

  const args = [
    mode,
    '--host',
    '127.0.0.1',
    '--port',
    port,
    '--postgres-uri',
    `${database.env.DATABASE_URL}?sslmode=disable`,
  ];
  for (const name of ['connect-gateway', 'connect-gateway-grpc', 'connect-executor-grpc'])
    args.push(`--${name}-port`, await freePort());
  if (mode === 'dev') args.push('--no-discovery', '--no-poll');
  else args.push('--event-key', eventKey, '--signing-key', signingKey, ...(redisUrl ? ['--redis-uri', redisUrl] : []));

  const server = {
    url,
    env:
      mode === 'dev'
        ? { INNGEST_DEV: url }
        : { INNGEST_BASE_URL: url, INNGEST_EVENT_KEY: eventKey, INNGEST_SIGNING_KEY: signingKey },
    process: undefined,
    async start() {
      const running = (server.process = launch(inngestBinary, args.map(String), {
        env: { DO_NOT_TRACK: '1', LOG_LEVEL: 'error' },
      }));
      await until(
        () =>
          running.hasExited ||
          fetch(`${url}/health`).then(
            ({ ok }) => ok,
            () => false,
          ),
        60_000,
      );
      if (running.hasExited) throw new Error(`Inngest did not start:\n${running.stderr}${running.stdout}`);
    },
    stop: () => server.process.stop('SIGKILL'),
    loseSleepingRuns: () => server.stop().then(server.start),
    async close() {
      await server.stop();
      await database.remove();
    },
  };
  await server.start();
  return server;
}
