import { networkInterfaces } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { inngestBinary, startInngest } from '../../tests/support/inngest-server';
import { freePort } from '../../tests/support/ports';
import { startRedis } from '../../tests/support/redis-server';
import { until } from '../../tests/support/until';
import { startExecutionCounter } from '../support/execution-counter';
import { loadCase, relayLoad, withRelay } from '../support/measure';
import { prepareOrder } from '../support/orders';
import { withPostgres } from '../support/postgres';
import { relevo, startAlternative } from '../support/relays';
import { compare } from '../support/report';
import { sendOrders } from '../support/send-orders';

/** Short, so that a run measures work and not waiting. There are enough retries for every event to arrive. */
const RETRY_DELAY = '1s';
const QUICK_RETRIES = { RELEVO_RETRY_SCHEDULE: Array(20).fill(RETRY_DELAY).join() };
const BURST = 50_000;

/** Gives a relay its own `inngest start`, on PostgreSQL and Redis. */
const onInngest = (postgres, start) => async (sink) => {
  const redis = await startRedis();
  const inngest = await startInngest('start', { redisUrl: redis.url, postgresServerUrl: postgres.url });
  const relay = await start(sink, inngest.env);
  return { ...relay, close: () => relay.close().then(inngest.close).then(redis.close) };
};

const relevoOnInngest = (postgres, env) =>
  onInngest(postgres, async (sink, inngestEnv) => {
    const PORT = String(await freePort());
    const counter = await startExecutionCounter(PORT);
    const relay = await relevo({ postgres, env: { ...inngestEnv, ...env, PORT, INNGEST_SERVE_ORIGIN: counter.url } })(
      sink,
    );
    return { ...relay, counter, close: () => relay.close().then(counter.close) };
  });

const oneRunPerDelivery = (postgres) =>
  onInngest(postgres, async (sink, inngestEnv) =>
    startAlternative('inngest', sink, { ...inngestEnv, RETRY_DELAY, FUNCTIONS_PORT: String(await freePort()) }),
  );

function speed(postgres) {
  const cases = { 'Relevo, embedded scheduler': loadCase(relevo({ postgres }), { count: 60_000 }) };
  for (const [label, failureRate] of Object.entries({ 'none failing': 0, 'a tenth failing': 0.1 })) {
    cases[`Relevo, ${label}`] = loadCase(relevoOnInngest(postgres, QUICK_RETRIES), { count: 60_000 }, { failureRate });
    cases[`One run per delivery, ${label}`] = loadCase(oneRunPerDelivery(postgres), { count: 600 }, { failureRate });
  }
  const columns = { delivered: 'Delivered/s', accepted: 'Accepted/s', answerP99: 'Answer p99, ms' };
  return compare('1 KB events through inngest start', cases, columns);
}

function cost(postgres) {
  const steady = () =>
    withRelay(relevoOnInngest(postgres), {}, async (relay, sink) => {
      const count = 5000;
      const { accepted, arrivalP50 } = await relayLoad(relay, sink, { count, perSecond: 500 });
      // The last run ends after its last delivery.
      await sleep(2000);
      return { perExecution: count / relay.counter.executions, accepted, arrivalP50 };
    });
  const burst = () =>
    withRelay(relevoOnInngest(postgres), { failureRate: 1 }, async ({ targets: [source], counter }, sink) => {
      await sendOrders(
        new URL(source.url).port,
        Array.from({ length: BURST }, () => prepareOrder(source, 1024)),
      );
      await until(() => sink.attempts >= BURST, 300_000);
      await sleep(5000);
      return { perExecution: BURST / counter.executions, sleepingRuns: counter.sleepingRuns.size };
    });
  return compare(
    'What Relevo asks of Inngest',
    { '500 events a second': steady, '50,000 events to an endpoint that is down': burst },
    {
      perExecution: 'Deliveries per execution',
      accepted: 'Accepted/s',
      arrivalP50: 'Arrival p50, ms',
      sleepingRuns: 'Sleeping runs',
    },
  );
}

export default function inngest() {
  const isExposed = Object.values(networkInterfaces()).some((addresses) => addresses.some(({ internal }) => !internal));
  if (!inngestBinary || isExposed) {
    return console.error("Left out: Inngest's cases. Set INNGEST_SERVER_BINARY and run npm run bench:inngest.");
  }
  return withPostgres((postgres) => speed(postgres).then(() => cost(postgres)));
}
