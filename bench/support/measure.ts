import { query } from '../../tests/support/database';
import { until } from '../../tests/support/until';
import { prepareOrder } from './orders';
import { percentile } from './report';
import { sendOrders } from './send-orders';
import { startSink } from './sink';
import { cpuMs, memoryMib } from './usage';

export const COST_COLUMNS = { appCpu: 'App CPU, µs', storeCpu: 'Store CPU, µs', statements: 'Statements' };

async function counters({ pid, storePids = [], databaseUrl }) {
  const sql = `SELECT pg_database_size(oid)::float AS bytes, (SELECT sum(calls)::float FROM pg_stat_statements WHERE dbid = d.oid) AS statements
               FROM pg_database d WHERE datname = $1`;
  const [stored] = databaseUrl
    ? await query(new URL('postgres', databaseUrl).href, sql, [new URL(databaseUrl).pathname.slice(1)])
    : [];
  return { appCpu: cpuMs(pid), storeCpu: storePids.reduce((sum, store) => sum + cpuMs(store), 0), ...stored };
}

/** Sends a load through a running relay and waits for all of it. Fails unless every event arrived intact, once. */
export async function relayLoad(relay, sink, { count, size = 1024, pick = (targets) => targets[0], ...pace }) {
  const orders = Array.from({ length: count }, () => prepareOrder(pick(relay.targets), size));
  Object.assign(sink, { orders: new Map(orders.map((order) => [order.serial, order])), attempts: 0, deliveries: 0 });
  const expected = orders.reduce((sum, { fanOut }) => sum + fanOut, 0);
  const before = await counters(relay);

  await sendOrders(new URL(relay.targets[0].url).port, orders, pace);
  const refused = orders.find(({ status }) => status !== 200);
  if (refused) throw new Error(`The relay answered ${refused.status}.`);
  await until(() => sink.deliveries === expected || sink.damaged, 300_000);
  if (sink.damaged || sink.repeats)
    throw new Error(`${sink.damaged} bodies arrived damaged, and ${sink.repeats} twice.`);

  const after = await counters(relay);
  const perEvent = (name, scale = 1) =>
    after[name] ? ((after[name] - (before[name] ?? 0)) * scale) / count : undefined;
  const secondsUntil = (moment) =>
    (orders.reduce((last, order) => Math.max(last, order[moment]), 0) - orders[0].sentAt) / 1000;
  const latency = (moment, fraction) =>
    percentile(
      orders.map((order) => order[moment] - order.sentAt),
      fraction,
    );
  return {
    accepted: count / secondsUntil('answeredAt'),
    delivered: expected / secondsUntil('arrivedAt'),
    attempts: sink.attempts / secondsUntil('arrivedAt'),
    answerP50: latency('answeredAt', 0.5),
    answerP99: latency('answeredAt', 0.99),
    arrivalP50: latency('arrivedAt', 0.5),
    arrivalP99: latency('arrivedAt', 0.99),
    appCpu: perEvent('appCpu', 1000),
    storeCpu: perEvent('storeCpu', 1000),
    bytes: perEvent('bytes'),
    statements: perEvent('statements'),
    memory: memoryMib(relay.pid),
  };
}

/** Runs `work` with a relay of its own and a sink, and closes both. */
export async function withRelay(start, sinkOptions, work) {
  const sink = await startSink(sinkOptions);
  const relay = await start(sink);
  try {
    return await work(relay, sink);
  } finally {
    await relay.close();
    await sink.close();
  }
}

/** A case for `compare`: a new relay, warmed up with a fifth of the load, and then measured. */
export function loadCase(start, load, sinkOptions) {
  return () =>
    withRelay(start, sinkOptions, async (relay, sink) => {
      await relayLoad(relay, sink, { ...load, count: Math.ceil(load.count / 5) });
      return relayLoad(relay, sink, load);
    });
}
