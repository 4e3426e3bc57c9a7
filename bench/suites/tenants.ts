import { hash, randomUUID } from 'node:crypto';
import { newId } from '@/lib/platform/ids';
import { apiClient } from '../../tests/support/api';
import { query } from '../../tests/support/database';
import { relayLoad, withRelay } from '../support/measure';
import { withPostgres } from '../support/postgres';
import { relevo } from '../support/relays';
import { compare } from '../support/report';

const FAN_OUT = 3;
const SINK = { failureRate: 0.05 };
// Short, so that the run can wait for every retry; long enough that none runs out.
const env = { RELEVO_RETRY_SCHEDULE: Array(12).fill('100ms').join(), RELEVO_LOG_LEVEL: 'info' };

/** Workspaces with three endpoints each. They and their keys are written directly, to spare a password hash for each. */
const workspaces = (count) => async (server, sink) => {
  const ids = Array.from({ length: count }, () => newId('ws'));
  const keys = ids.map(() => `rlv_${randomUUID()}`);
  await query(
    server.env.DATABASE_URL,
    `WITH made AS (INSERT INTO workspaces (id, name) SELECT id, id FROM unnest($1::text[]) id)
     INSERT INTO api_keys (id, workspace_id, name, hint, hash) SELECT id, id, '', '', hash FROM unnest($1::text[], $2::text[]) key (id, hash)`,
    [ids, keys.map((key) => hash('sha256', key))],
  );
  const connect = (key) => apiClient(server.url, key).connect(...Array(FAN_OUT).fill(sink.url));
  const targets = [];
  while (keys.length > 0) {
    for (const { source } of await Promise.all(keys.splice(0, 8).map(connect)))
      targets.push({ ...source, fanOut: FAN_OUT });
  }
  return targets;
};

// Zipf's law: of 1,000 workspaces, the busiest sends a tenth of the events, and the 30 busiest half.
const pick = (targets) => targets[Math.floor((targets.length + 1) ** Math.random()) - 1];

export default function tenants() {
  const load = { count: 20_000, pick };
  return withPostgres(async (postgres) => {
    const running = (count, work) =>
      withRelay(relevo({ postgres, env, connect: workspaces(count) }), SINK, async (relay, sink) => {
        await relayLoad(relay, sink, load);
        return work(() => relayLoad(relay, sink, load));
      });
    await running(1, (one) =>
      running(1000, (many) =>
        compare(
          'Three endpoints a workspace, 5% of attempts failing, embedded scheduler on PostgreSQL',
          { 'One workspace': one, '1,000 workspaces, skewed traffic': many },
          {
            attempts: 'Attempts/s',
            accepted: 'Accepted/s',
            appCpu: 'App CPU, µs',
            storeCpu: 'Store CPU, µs',
            statements: 'Statements',
          },
        ),
      ),
    );
  });
}
