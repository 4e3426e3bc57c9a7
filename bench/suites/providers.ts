import { randomUUID } from 'node:crypto';
import { providerOf, signed } from '@/lib/providers/providers';
import { SENDERS } from '../../tests/support/senders';
import { COST_COLUMNS, relayLoad, withRelay } from '../support/measure';
import { withPostgres } from '../support/postgres';
import { relevo } from '../support/relays';
import { compare } from '../support/report';

const MEASURED = ['OmniBuy', 'Stripe', 'Shopify', 'GitHub', 'Slack', 'Standard Webhooks', 'WooCommerce'];
const LOADS = { '1 KB': { count: 10_000 }, '50 KB': { count: 1500, size: 50_000 } };

async function sourceOfEach(server, sink) {
  const api = await server.createAccount();
  const targets = [];
  for (const name of MEASURED) {
    const secret = SENDERS[name].newSecret();
    const source = await api.post('/sources', { name, secret, ...SENDERS[name].source });
    await api.post('/endpoints', { url: sink.url, sourceIds: [source.id] });
    const provider = providerOf(source);
    const sample = () => provider.sample({ id: randomUUID(), type: provider.sampleType, now: Date.now() });
    targets.push({ ...source, sign: (body) => signed(provider, { ...sample(), body }, secret).headers });
  }
  return targets;
}

export default function providers() {
  return withPostgres((postgres) =>
    withRelay(relevo({ postgres, connect: sourceOfEach }), {}, async (relay, sink) => {
      for (const [size, load] of Object.entries(LOADS)) {
        const cases = relay.targets.map((target) => [
          target.name,
          () => relayLoad(relay, sink, { ...load, pick: () => target }),
        ]);
        await cases[0][1]();
        await compare(`Each provider, ${size}, embedded scheduler on PostgreSQL`, Object.fromEntries(cases), {
          delivered: 'Delivered/s',
          ...COST_COLUMNS,
        });
      }
    }),
  );
}
