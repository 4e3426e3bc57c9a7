import { z } from 'zod';
import { CONCERN_KINDS, type ConcernKind } from '../alerts/concerns';
import { db } from '../platform/db/database';
import { byIndex } from '../platform/db/sql';
import { HOUR } from '../platform/duration';
import type { Tenant } from '../tenancy/tenant';
import { findConcerns, type Concern } from './find-concerns';
import { sum, withRates, type Arrivals } from './link-rates';
import { sourcesOfDeliveries } from './sources-of-deliveries';

/** The present hour and those before it, as in the chart of a day. */
const HOURS = 24;

const concernsSchema = z
  .array(z.enum(CONCERN_KINDS))
  .describe('As in `GET /stats/attention`. Empty when it is healthy.');

const linkSchema = z.object({
  sourceId: z.string(),
  endpointId: z.string(),
  events: z.int().describe("The source's events that have a delivery to the endpoint."),
  isEstimate: z.boolean().describe('The source is busy, so `events` was worked out from a sample.'),
  concerns: concernsSchema.describe("The endpoint's, less failures that only other sources' events have."),
});

export const mapSchema = z.object({
  from: z.date().describe('Events are counted from this time, 23 to 24 hours ago.'),
  sources: z.array(z.object({ id: z.string(), name: z.string(), received: z.int(), concerns: concernsSchema })),
  endpoints: z.array(
    z.object({ id: z.string(), name: z.string().describe('Its host, if it has no name.'), concerns: concernsSchema }),
  ),
  links: z.array(linkSchema).describe("One for each of an endpoint's sources."),
});

export type WorkspaceMap = z.output<typeof mapSchema>;
export type MapLink = Omit<z.output<typeof linkSchema>, 'events' | 'isEstimate'>;

/** The map without its rates, which a page reads only for the links that it shows. */
export type Wiring = Pick<WorkspaceMap, 'sources' | 'endpoints'> & { links: MapLink[]; arrivals: Arrivals };

type EndpointRow = { id: string; name: string; sourceIds: string[] };

async function readSources(workspaceId: string, from: Date): Promise<{ id: string; name: string; hours: number[] }[]> {
  const rows = await byIndex(
    (tx) => tx.$queryRaw<{ id: string; name: string; byHour: Record<number, number> | null }[]>`
    SELECT id, name, (
      SELECT json_object_agg(hour, received) FROM (
        SELECT floor(date_part('epoch', at - ${from}::timestamp) / 3600)::int AS hour, sum(received) AS received
        FROM source_counts WHERE source_id = id AND at >= ${from}::timestamp GROUP BY 1) hours) AS "byHour"
    FROM sources WHERE workspace_id = ${workspaceId} AND deleted_at IS NULL ORDER BY id`,
  );
  return rows.map(({ id, name, byHour }) => ({
    id,
    name,
    hours: Array.from({ length: HOURS }, (_, hour) => byHour?.[hour] ?? 0),
  }));
}

function readEndpoints(workspaceId: string): Promise<EndpointRow[]> {
  return db().$queryRaw<EndpointRow[]>`
    SELECT id, coalesce(name, split_part(url, '/', 3)) AS name,
      to_json(ARRAY(SELECT source_id FROM subscriptions WHERE endpoint_id = id ORDER BY 1)) AS "sourceIds"
    FROM endpoints WHERE workspace_id = ${workspaceId} AND deleted_at IS NULL ORDER BY id`;
}

/** Takes a concern about deliveries off the links that have none of them. In a backlog too long to read, all keep it. */
async function narrow(links: MapLink[], status: 'failed' | 'retrying'): Promise<void> {
  const kind: ConcernKind = `deliveries_${status}`;
  const concerned = links.filter(({ concerns }) => concerns.includes(kind));
  const found = await sourcesOfDeliveries(
    concerned.map(({ endpointId }) => endpointId),
    [status],
  );
  for (const link of concerned) {
    const { counts, isWhole } = found.get(link.endpointId)!;
    if (isWhole && !counts[link.sourceId]) link.concerns = link.concerns.filter((other) => other !== kind);
  }
}

export async function readWiring({ workspaceId }: Tenant, concerns: Concern[]): Promise<Wiring> {
  const from = new Date((Math.floor(Date.now() / HOUR) + 1 - HOURS) * HOUR);
  const [sources, endpoints] = await Promise.all([readSources(workspaceId, from), readEndpoints(workspaceId)]);
  const hourly = new Map(sources.map(({ id, hours }) => [id, hours]));
  const kinds = new Map<string, ConcernKind[]>();
  for (const { subjectId, kind } of concerns) kinds.set(subjectId, [...(kinds.get(subjectId) ?? []), kind]);
  const concernsOf = (id: string): ConcernKind[] => kinds.get(id) ?? [];

  const links = endpoints.flatMap(({ id, sourceIds }) =>
    // A deleted source keeps its subscriptions for as long as it has events.
    sourceIds
      .filter((sourceId) => hourly.has(sourceId))
      .map((sourceId) => ({ sourceId, endpointId: id, concerns: concernsOf(id) })),
  );
  await Promise.all([narrow(links, 'failed'), narrow(links, 'retrying')]);
  return {
    sources: sources.map(({ id, name, hours }) => ({ id, name, received: sum(hours), concerns: concernsOf(id) })),
    endpoints: endpoints.map(({ id, name }) => ({ id, name, concerns: concernsOf(id) })),
    links,
    arrivals: { from, hourly },
  };
}

/** The workspace's sources and endpoints, and what flows between them. */
export async function readMap(tenant: Tenant): Promise<WorkspaceMap> {
  const { links, arrivals, ...nodes } = await readWiring(tenant, await findConcerns(tenant));
  return { from: arrivals.from, ...nodes, links: await withRates(links, arrivals) };
}
