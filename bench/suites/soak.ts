// BENCH_SOAK sets the length, BENCH_SOAK_RATE the events a second, and BENCH_BACKLOG the size of the backlog.
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, parseDuration } from '@/lib/platform/duration';
import { idFloor } from '@/lib/platform/ids';
import { addressOf, query } from '../../tests/support/database';
import { sendWebhook } from '../../tests/support/omnibuy';
import { until } from '../../tests/support/until';
import { relayLoad, withRelay } from '../support/measure';
import { withPostgres } from '../support/postgres';
import { relevo } from '../support/relays';
import { compare, isChosen, printTable } from '../support/report';
import { cpuMs, memoryMib } from '../support/usage';

const LENGTH = parseDuration(process.env.BENCH_SOAK ?? '10m');
const RATE = Number(process.env.BENCH_SOAK_RATE ?? 2000);
const BACKLOG = Number(process.env.BENCH_BACKLOG ?? 1_000_000);
const SAMPLES = 10;
const WATCH_MS = 10_000;

const ask = async ({ server }, sql, values) => query(await addressOf(server.database), sql, values);

async function soak(relay, sink) {
  const rows = [];
  const start = Date.now();
  for (let sent = 0; rows.length < SAMPLES;) {
    for (; Date.now() < start + (LENGTH * (rows.length + 1)) / SAMPLES; sent += RATE) {
      await relayLoad(relay, sink, { count: RATE, perSecond: RATE });
    }
    const [stored] = await ask(
      relay,
      `SELECT sum(events)::float AS "Events stored", pg_database_size(current_database())::float / 2 ^ 20 AS "Database, MiB",
         (SELECT sum(size)::float / 2 ^ 20 FROM pg_ls_waldir()) AS "Write-ahead log, MiB" FROM workspace_usage`,
    );
    rows.push({
      Seconds: (Date.now() - start) / 1000,
      'Events sent': sent,
      ...stored,
      'Memory, MiB': memoryMib(relay.pid),
    });
  }
  return rows;
}

/** Copies of one pending event, all older than the retention, so that it has to pass over them. */
async function copyEvent(relay, eventId) {
  const prefix = idFloor('evt', new Date(Date.now() - 40 * DAY));
  const copies = (table, key, changes) => `
    INSERT INTO ${table} SELECT copy.* FROM ${table} original, ids, jsonb_populate_record(original, jsonb_build_object(${changes})) copy
    WHERE original.${key} = $1`;
  for (let from = 0; from < BACKLOG; from += 10_000) {
    await ask(
      relay,
      `WITH ids AS (SELECT $2 || lpad(number::text, 11, '0') AS new_id FROM generate_series($3::int, $4) number),
         event AS (${copies('events', 'id', "'id', new_id, 'external_id', new_id")}),
         payload AS (${copies('payloads', 'event_id', "'event_id', new_id")})
       ${copies('deliveries', 'event_id', "'event_id', new_id")}`,
      [eventId, prefix, from, Math.min(from + 10_000, BACKLOG) - 1],
    );
  }
  // Retention may have passed over the first copies before the last were there.
  await ask(relay, `DELETE FROM installation_facts WHERE name = 'retention_front'`);
  return prefix + String(BACKLOG - 1).padStart(11, '0');
}

async function backlog(relay, sink) {
  const api = await relay.server.createAccount();
  const { source, endpoint } = await api.connect(sink.url);
  await api.post(`/endpoints/${endpoint.id}/pause`);
  const before = memoryMib(relay.pid);
  const last = await copyEvent(relay, (await sendWebhook(source)).id);
  const front = `SELECT FROM installation_facts WHERE name = 'retention_front' AND value = $1`;
  await until(async () => (await sleep(500), await ask(relay, front, [last])).length, 600_000);

  const cpu = () => [relay.pid, ...relay.storePids].reduce((sum, pid) => sum + cpuMs(pid), 0);
  const cpuBefore = cpu();
  await sleep(WATCH_MS);
  const waiting = { waiting: memoryMib(relay.pid), cpu: (100 * (cpu() - cpuBefore)) / WATCH_MS };
  await api.post(`/endpoints/${endpoint.id}/resume`);
  await sleep(WATCH_MS);
  return { draining: memoryMib(relay.pid), before, ...waiting, drained: (sink.attempts * 1000) / WATCH_MS };
}

export default function soakAndBacklog() {
  if (!LENGTH) throw new Error('BENCH_SOAK: expected a duration such as 10m.');
  const env = { RELEVO_RETENTION: `${Math.max(1000, Math.round(LENGTH / SAMPLES))}ms` };
  return withPostgres(async (server) => {
    const databases = Object.entries({ PostgreSQL: server, 'Embedded database': undefined }).filter(([name]) =>
      isChosen(name),
    );
    for (const [name, postgres] of databases) {
      const title = `${name}: up to ${RATE} events a second, retention ${env.RELEVO_RETENTION}`;
      printTable(title, await withRelay(relevo({ postgres, env }), {}, soak));
    }
    await compare(
      `A backlog of ${BACKLOG} deliveries, all older than the retention`,
      Object.fromEntries(
        databases.map(([name, postgres]) => [name, () => withRelay(relevo({ postgres }), {}, backlog)]),
      ),
      {
        draining: 'Memory while draining, MiB',
        waiting: 'While paused',
        before: 'When empty',
        cpu: 'CPU while paused, % of a core',
        drained: 'Drained/s',
      },
      1,
    );
  });
}
