import { cache } from 'react';
import { currentTenant } from '../session/current-viewer';
import { figureOf, totalsOf, type Figure, type View } from '../../logs/views';
import { listEndpoints } from '../../endpoints/read-endpoints';
import { inspectSource } from '../../events/inspect-source';
import { listGaps } from '../../rejections/read-gaps';
import type { Page } from '../../platform/paging';
import { runningReplays } from '../../replays/read-replays';
import { listSources } from '../../sources/read-sources';
import { getEndpointHealth, type EndpointHealth } from '../../stats/endpoint-health';
import { groupFailures, withFailures, type FailureGroup } from '../../stats/failures';
import { findConcerns } from '../../stats/find-concerns';
import { firstRunProgress } from '../../stats/first-run';
import { readWiring } from '../../stats/map';
import type { Tenant } from '../../tenancy/tenant';
import { readSourceSettings } from './stored-settings';

// What several parts of one page want to know about the viewer's workspace. Each is read once for the request.

async function oldestFirst<Item>(
  list: (tenant: Tenant, page: { limit: number; cursor?: string }) => Promise<Page<Item>>,
): Promise<Item[]> {
  const tenant = await currentTenant();
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await list(tenant, { limit: 250, cursor });
    items.push(...page.data);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return items.reverse();
}

export const allSources = cache(() => oldestFirst(listSources));
export const allEndpoints = cache(() => oldestFirst(listEndpoints));
export const currentConcerns = cache(async () => findConcerns(await currentTenant()));
export const currentTotals = cache(async () => totalsOf(await currentTenant()));
export const currentWiring = cache(async () => readWiring(await currentTenant(), await currentConcerns()));
export const firstRun = cache(async () => firstRunProgress(await currentTenant()));
export const rejectionCounts = cache(async () => (await currentTotals()).rejections());
export const latestGaps = cache(async (sourceId?: string) => listGaps(await currentTenant(), { sourceId, limit: 250 }));
export const latestOfSource = cache(async (id: string) => inspectSource(await currentTenant(), id));
export const sourceSecretVersion = cache(
  async (id: string) => (await readSourceSettings(await currentTenant(), id)).secret,
);
export const replaysUnderWay = cache(async () => runningReplays(await currentTenant()));
export const waitingCounts = cache(async () => (await currentTotals()).events());

/** Counts of deliveries that a page has read in more detail. A backlog can be long, so its figures reuse them. */
const detailed = cache(
  (): { failures?: Promise<FailureGroup[]>; backlogs: Map<string, EndpointHealth['backlog']> } => ({
    backlogs: new Map(),
  }),
);

export function currentFailures(): Promise<FailureGroup[]> {
  return (detailed().failures ??= currentTenant().then(groupFailures));
}

export async function currentHealth(tenant: Tenant, endpointId: string): Promise<EndpointHealth> {
  const { backlogs } = detailed();
  const health = await getEndpointHealth(tenant, endpointId);
  backlogs.set(endpointId, health.backlog);
  return health;
}

export async function currentFigure(view: View): Promise<Figure> {
  const { failures, backlogs } = detailed();
  const totals = await currentTotals();
  const endpointId = (view.of === 'deliveries' && view.endpointId) || '';
  const backlog = backlogs.get(endpointId);
  if (backlog) return figureOf(view, { ...totals, deliveries: async (status) => ({ [endpointId]: backlog[status] }) });
  return figureOf(view, failures && view.of === 'deliveries' ? withFailures(totals, await failures) : totals);
}

export function total(counts: { count: number }[] | Record<string, number>): number {
  const numbers = Array.isArray(counts) ? counts.map(({ count }) => count) : Object.values(counts);
  return numbers.reduce((sum, count) => sum + count, 0);
}

export async function pausedEndpointIds(): Promise<string[]> {
  return (await allEndpoints()).filter(({ pausedAt }) => pausedAt).map(({ id }) => id);
}
