import { COST_COLUMNS, loadCase } from '../support/measure';
import { withPostgres } from '../support/postgres';
import { bullmq, graphile, relevo } from '../support/relays';
import { compare } from '../support/report';

const BODIES = {
  '200 B': { size: 200, count: 30_000 },
  '50 KB': { size: 50_000, count: 3000 },
  '500 KB': { size: 500_000, count: 400 },
  '5 MB': { size: 5_000_000, count: 40, connections: 8 },
};

/** One source whose endpoints all have these settings. */
const endpoints = (fanOut, settings) => async (server, sink) => {
  const api = await server.createAccount();
  const { source } = await api.connect();
  for (let made = 0; made < fanOut; made++)
    await api.post('/endpoints', { url: sink.url, sourceIds: [source.id], ...settings });
  return [{ ...source, fanOut }];
};

const FILTER = {
  eventTypes: ['order.*'],
  conditions: [{ path: 'data.items.0.quantity', operator: 'atLeast', value: 1 }],
};
const COLUMNS = {
  delivered: 'Delivered/s',
  accepted: 'Accepted/s',
  ...COST_COLUMNS,
  memory: 'Memory, MiB',
};

export default function sizes() {
  return withPostgres(async (postgres) => {
    const bySize = Object.entries(BODIES).flatMap(([name, load]) => [
      [`${name}, Relevo`, loadCase(relevo({ postgres }), load)],
      [`${name}, graphile-worker`, loadCase(graphile(postgres), load)],
      [`${name}, BullMQ`, loadCase(bullmq(), load)],
    ]);
    await compare('Body sizes, embedded scheduler on PostgreSQL', Object.fromEntries(bySize), COLUMNS);

    const routed = (fanOut, settings, count) =>
      loadCase(relevo({ postgres, connect: endpoints(fanOut, settings) }), { count });
    await compare(
      'Routing 1 KB events, embedded scheduler on PostgreSQL',
      {
        'One endpoint': routed(1, {}, 20_000),
        'With a type filter and a condition': routed(1, FILTER, 20_000),
        'Ordered, four events to a key': routed(1, { orderingKey: 'data.order_id' }, 20_000),
        'Fan-out to 5 endpoints': routed(5, {}, 8000),
        'Fan-out to 50 endpoints': routed(50, {}, 800),
      },
      COLUMNS,
    );
  });
}
