import type { ConcernKind } from '../../alerts/concerns';
import type { MapLink, Wiring } from '../../stats/map';

/** A link, or a source or an endpoint that has none. */
export type MapRow = { source?: Wiring['sources'][number]; endpoint?: Wiring['endpoints'][number]; link?: MapLink };

/** A source with its rows, or without one the endpoints that have none. `more` counts the rows that were left out. */
export type MapGroup = { source: MapRow['source']; rows: MapRow[]; more: number };

export const MAP_FILTERS = {
  trouble: ({ link }: MapRow) => Boolean(link?.concerns.length),
  noEndpoint: ({ endpoint }: MapRow) => !endpoint,
  noSource: ({ source }: MapRow) => !source,
};
export type MapFilter = keyof typeof MAP_FILTERS;

export function toneOf(concerns: ConcernKind[]): 'danger' | 'warning' | 'neutral' {
  return concerns.includes('deliveries_failed') ? 'danger' : concerns.length > 0 ? 'warning' : 'neutral';
}

const URGENCY = { danger: 3, warning: 2, unconnected: 1, neutral: 0 };

const urgencyOf = ({ link }: MapRow): number => URGENCY[link ? toneOf(link.concerns) : 'unconnected'];

/** Neighbouring rows of one source, at most `limit` of each. */
export function groupRows(rows: MapRow[], limit = Infinity): MapGroup[] {
  const groups: MapGroup[] = [];
  for (const row of rows) {
    let group = groups.at(-1);
    if (!group || group.source !== row.source) groups.push((group = { source: row.source, rows: [], more: 0 }));
    if (group.rows.length < limit) group.rows.push(row);
    else group.more++;
  }
  return groups;
}

/** Every row, by source. Trouble comes first, then what is not connected, then the busiest. */
export function rowsOf({ sources, endpoints, links }: Pick<Wiring, 'sources' | 'endpoints' | 'links'>): MapRow[] {
  const endpointsById = new Map(endpoints.map((endpoint) => [endpoint.id, endpoint]));
  const bySource = new Map(sources.map((source) => [source.id, { source, rows: [] as MapRow[] }]));
  for (const link of links) {
    const { source, rows } = bySource.get(link.sourceId)!;
    rows.push({ source, endpoint: endpointsById.get(link.endpointId), link });
  }
  const linked = new Set(links.map(({ endpointId }) => endpointId));
  const groups: MapRow[][] = [
    endpoints.filter(({ id }) => !linked.has(id)).map((endpoint) => ({ endpoint })),
    ...[...bySource.values()].map(({ source, rows }) =>
      rows.length > 0 ? rows.sort((a, b) => urgencyOf(b) - urgencyOf(a)) : [{ source }],
    ),
  ];
  const urgency = (first: MapRow): number => Math.max(urgencyOf(first), URGENCY[toneOf(first.source?.concerns ?? [])]);
  const received = ({ source }: MapRow): number => source?.received ?? Number.MAX_SAFE_INTEGER;
  return groups
    .filter((rows) => rows.length > 0)
    .sort(([a], [b]) => urgency(b!) - urgency(a!) || received(b!) - received(a!))
    .flat();
}
