import { LRUCache } from 'lru-cache';
import { db, type Database, type Row } from '../platform/database';
import { groupCommit } from '../platform/group-commit';
import { processWide } from '../platform/process-wide';

/** A source with the endpoints that are subscribed to it: all that taking in an event needs. */
export type Route = Row.Source & { endpoints: Row.Endpoint[]; workspace: Pick<Row.Workspace, 'ingestRate'> };

export async function loadRoute(
  where: { token: string; deletedAt: null } | { id: string; workspaceId: string },
  database: Database = db(),
): Promise<Route | undefined> {
  // The source is read before its endpoints, so a change in between shows as an outdated revision.
  const source = await database.source.findFirst({ where, include: { workspace: { select: { ingestRate: true } } } });
  if (!source) return undefined;
  const endpoints = await database.endpoint.findMany({
    where: { deletedAt: null, subscriptions: { some: { sourceId: source.id } } },
  });
  return { ...source, endpoints };
}

async function areKnown(tokens: string[]): Promise<boolean[]> {
  const sources = await db().source.findMany({
    where: { token: { in: tokens }, deletedAt: null },
    select: { token: true },
  });
  const known = new Set(sources.map(({ token }) => token));
  return tokens.map((token) => known.has(token));
}

// One question at a time for all, so that a flood of made-up URLs takes one connection and not the pool.
const isKnown = processWide('knownTokens', () => groupCommit({ write: areKnown, sizeOf: () => 1, maxSize: 500 }));

// No expiry is needed: every write checks the route's revision, and refuses an outdated one.
const routes = processWide(
  'routes',
  () =>
    new LRUCache<string, Route>({
      max: 20_000,
      ignoreFetchAbort: true,
      fetchMethod: async (token) => ((await isKnown()(token)) ? loadRoute({ token, deletedAt: null }) : undefined),
    }),
);

export const cachedRoute = (token: string): Route | undefined => routes().get(token);

export async function routeOfToken(token: string): Promise<Route | undefined> {
  return /^[0-9a-f]{48}$/.test(token) ? routes().fetch(token) : undefined;
}

/** For an answer that involves no write, which would otherwise notice an outdated route. */
export async function isCurrent({ id, revision }: Route): Promise<boolean> {
  return (await db().source.count({ where: { id, revision } })) > 0;
}

export function forgetRoute(route: Route): void {
  if (routes().peek(route.token) === route) routes().delete(route.token);
}
