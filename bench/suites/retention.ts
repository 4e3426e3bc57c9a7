import { setTimeout as sleep } from 'node:timers/promises';
import { query } from '../../tests/support/database';
import { until } from '../../tests/support/until';
import { seedHistory } from '../support/history';
import { withRelay } from '../support/measure';
import { withPostgres } from '../support/postgres';
import { relevo } from '../support/relays';
import { compare, figure, timed } from '../support/report';

const expiring = (postgres, events) => () =>
  withRelay(relevo({ postgres }), {}, async ({ server, databaseUrl }, sink) => {
    const api = await server.createAccount();
    const { source, endpoint } = await api.connect(sink.url);
    await server.stop();
    const owner = { workspaceId: api.workspaceId, sourceId: source.id, endpointIds: [endpoint.id] };
    await seedHistory(databaseUrl, { ...owner, events, days: 1, daysAgo: 31, randomIds: true });
    await server.start();
    const isEmpty = async () =>
      (await sleep(100), await query(databaseUrl, 'SELECT FROM workspace_usage WHERE events > 0')).length === 0;
    const { ms } = await timed(() => until(isEmpty, 300_000));
    return { seconds: ms / 1000, rate: (events * 1000) / ms };
  });

export default function retention() {
  return withPostgres((postgres) =>
    compare(
      'Deleting events that have passed the retention, embedded scheduler on PostgreSQL',
      Object.fromEntries([20_000, 200_000].map((events) => [`${figure(events)} events`, expiring(postgres, events)])),
      { seconds: 'Seconds', rate: 'Events/s' },
    ),
  );
}
