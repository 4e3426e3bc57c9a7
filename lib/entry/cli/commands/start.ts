import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { log } from '../../../platform/log';
import { settings } from '../../../platform/settings';
import type { DashboardOptions } from '../../server/dashboard-process';
import { startServer } from '../../server/start-server';

const V8_FLAGS = [
  // This process loads little, so V8 would keep its young generation small, and collect it all the more often.
  '--semi-space-growth-factor=16',
  // A request outlives a collection now and then, after which V8 would make all of them in the old generation.
  '--no-allocation-site-pretenuring',
];

export async function start(options: DashboardOptions): Promise<void> {
  const { DATABASE_URL, RELEVO_DATA_DIR, RELEVO_URL, scheduler } = settings();
  if (!options.dev) Object.assign(process.env, { NODE_ENV: 'production' });
  for (const flag of V8_FLAGS) setFlagsFromString(flag);
  console.error(DATABASE_URL ? 'Connecting to PostgreSQL…' : `Opening the embedded database in ${RELEVO_DATA_DIR}…`);
  const fatal = new AbortController();
  const { dashboardReady, stop } = await startServer(options, (error) => fatal.abort(error));

  let stopping: Promise<never> | undefined;
  for (const signal of ['SIGTERM', 'SIGINT']) {
    // Ctrl+C reaches us twice under npm, from the terminal and from npm.
    process.on(signal, () => {
      if (!stopping) log().info({ signal }, 'Stopping once the attempts under way have finished');
      stopping ??= stop().then(() => process.exit(0));
    });
  }
  dashboardReady.then(
    () => console.error(`Relevo is ready at ${RELEVO_URL} (${scheduler} scheduler)`),
    (error: unknown) => fatal.abort(error),
  );

  if (!fatal.signal.aborted) await once(fatal.signal, 'abort');
  await (stopping ?? stop());
  throw fatal.signal.reason;
}
