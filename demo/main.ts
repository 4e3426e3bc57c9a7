// A throwaway Relevo with an account, three receivers and live traffic. It reads no .env, and leaves nothing behind.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { seedHistory } from '../bench/support/history';
import { addressOf, embeddedDatabase } from '../tests/support/database';
import { startReceiver } from '../tests/support/receiver';
import { startRelevo } from '../tests/support/relevo';
import { ORDER_COUNT, sendOrders } from './traffic';

const EMAIL = 'demo@example.com';
const SCHEDULE = '2s,4s,8s,15s,30s';
/** The receiver that is down mends for a delivery once its schedule is over, so that Retry has something to show. */
const SCHEDULED_REQUESTS = SCHEDULE.split(',').length + 1;

const { values: flags } = parseArgs({ options: { 'no-dashboard': { type: 'boolean' } } });
const cleanups: (() => Promise<unknown>)[] = [];

async function addReceivers(api, sourceId: string): Promise<string[]> {
  const tries = new Map<string, number>();
  function downUntilRetried({ headers, body }): number {
    if (!body.includes('"ob_')) return 200;
    const count = (tries.get(headers['webhook-id']) ?? 0) + 1;
    tries.set(headers['webhook-id'], count);
    return count > SCHEDULED_REQUESTS ? 200 : 503;
  }
  const answers = {
    'Warehouse (healthy)': 200,
    'Invoicing (flaky)': () => (Math.random() < 0.4 ? 500 : 200),
    'Old CRM (down)': downUntilRetried,
  };
  const ids = [];
  for (const [name, answer] of Object.entries(answers)) {
    const receiver = await startReceiver(answer);
    cleanups.unshift(receiver.close);
    ids.push((await api.post('/endpoints', { name, url: receiver.url, sourceIds: [sourceId] })).id);
  }
  return ids;
}

async function setUp() {
  console.log('Starting a throwaway Relevo…');
  const database = await embeddedDatabase();
  cleanups.unshift(database.remove);
  const env = { PORT: process.env.PORT?.trim() || '3000', RELEVO_RETRY_SCHEDULE: SCHEDULE, RELEVO_LOG_LEVEL: 'warn' };
  const relevo = await startRelevo({ env, database, dashboard: !flags['no-dashboard'] });
  cleanups.unshift(relevo.close);

  const password = randomBytes(6).toString('hex');
  const api = await relevo.createAccount(EMAIL, password);
  const [source] = await api.all('/sources');
  const endpointIds = await addReceivers(api, source.id);
  const history = { events: 1500, failed: 20, bodySize: 0 };
  await seedHistory(await addressOf(database), {
    workspaceId: api.workspaceId,
    sourceId: source.id,
    endpointIds,
    ...history,
  });
  console.log(`
  Open      ${relevo.url}
  E-mail    ${EMAIL}
  Password  ${password}
  API key   ${api.apiKey}

Orders arrive every two seconds, and retries follow after ${SCHEDULE}.
There is a month of history, which ends in an outage of Old CRM.
New deliveries to it fail after a minute. All succeed when you press Retry.
Ctrl+C stops the demo and deletes its data.`);
  return { ...source, ...(await api.get(`/sources/${source.id}/secret`)) };
}

const stopping = new AbortController();
const stopped = once(stopping.signal, 'abort');
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());

try {
  const source = await setUp();
  const orders = sendOrders(source).then(() => console.log(`All ${ORDER_COUNT} orders are sent.`));
  await Promise.race([stopped, orders.then(() => stopped)]);
} catch (error) {
  if (!stopping.signal.aborted) {
    console.error((error as Error).message);
    process.exitCode = 1;
  }
}
for (const cleanup of cleanups) await cleanup();
process.exit();
