// Runs inside a mount namespace of its own: fills a small disk under a running Relevo, makes room, and prints what it saw.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { addressOf, postgresDatabase, query } from '../support/database';
import { order, sendWebhook } from '../support/omnibuy';
import { startPostgres } from '../support/postgres-server';
import { startReceiver } from '../support/receiver';
import { startRelevo } from '../support/relevo';
import { until } from '../support/until';

const [kind, disk] = process.argv.slice(2);
const ballast = `${disk}/ballast`;
execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=200m', 'tmpfs', disk]);

function fill() {
  try {
    for (;;) appendFileSync(ballast, Buffer.alloc(2 ** 20));
  } catch (error) {
    if (error.code !== 'ENOSPC') throw error;
  }
}

const postgres = kind === 'postgres' && (await startPostgres({ parent: disk }));
if (!postgres) cpSync(process.env.TEST_TEMPLATE_DIR, `${disk}/data`, { recursive: true });
const embedded = {
  env: { RELEVO_DATA_DIR: `${disk}/data` },
  socketFolder: () => readFileSync(`${disk}/data/socket-folder`, 'utf8'),
};
const database = postgres ? await postgresDatabase(postgres.url) : embedded;
const relevo = await startRelevo({ database, env: { RELEVO_DELIVERY_TIMEOUT: '2s' } });
process.on('exit', () => console.error(relevo.process.stdout.slice(-3000), relevo.process.stderr.slice(-3000)));
const receiver = await startReceiver();
const api = await relevo.createAccount();
const { source } = await api.connect(receiver.url);

const accepted = new Map();
const answers = new Set();
async function send(bytes) {
  const body = order({ note: randomBytes(bytes / 2).toString('hex') });
  const { status, id, headers } = await sendWebhook(source, body).catch(() => ({ status: 'no answer' }));
  answers.add(status === 200 ? '200' : `${status}, retry after ${headers?.get('retry-after')}`);
  if (status === 200) accepted.set(id, body);
  return status === 200;
}

await send(1000);
fill();
const sendSome = () => Promise.all([1000, 1000, 100_000, 2 ** 20].map(send));
for (let round = 0; round < 3; round++) await sendSome();
// So far only the tables were full. A write-ahead log that cannot grow stops the whole database.
const useUpLog = `SELECT pg_logical_emit_message(true, 'filler', ''), pg_switch_wal()`;
const isDown = async () =>
  query(await addressOf(database), useUpLog).then(
    () => false,
    () => true,
  );
// The embedded database must also get over a restart that finds the disk still full.
const hasRestarted = () => postgres || relevo.process.stdout.split('will be started again').length > 2;
await until(async () => (await isDown()) && hasRestarted(), 90_000);
for (let round = 0; round < 3; round++) await sendSome();
rmSync(ballast);
await until(async () => {
  // What a service manager does for a PostgreSQL that could not recover on the full disk.
  if (postgres && postgres.hasExited()) await postgres.start();
  return relevo.process.hasExited || send(2 ** 20);
});

const hasArrived = ([id, body]) =>
  receiver.requests.some((request) => request.headers['webhook-id'] === id && request.body.toString() === body);
await until(() => [...accepted].every(hasArrived), 45_000).catch(() => undefined);
const lost = [...accepted].filter((event) => !hasArrived(event)).length;
console.log(JSON.stringify({ answers: [...answers].sort(), lost, hasExited: relevo.process.hasExited }));
await Promise.all([relevo.stop(), receiver.close()]);
if (postgres) await postgres.close();
