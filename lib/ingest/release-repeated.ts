import { transaction, type Database } from '../platform/db/database';
import { groupCommit } from '../platform/db/group-commit';
import { setLockTimeout } from '../platform/db/sql';
import type { Lane } from '../queue/claim';
import { wake } from '../queue/scheduler';
import { routeEvents } from '../routing/route-events';
import type { Route } from '../sources/route';
import { asSystem } from '../tenancy/tenant';
import type { Original } from './count-duplicate';
import type { NewEvent } from './new-event';

type Release = { route: Route; original: Original; decodedSize: number };

async function routeIfHeld(route: Route, originals: Original[], tx: Database): Promise<Lane[]> {
  // Sources are always locked before their events.
  await tx.$executeRaw`SELECT FROM sources WHERE id = ${route.id} FOR SHARE`;
  const events = await tx.$queryRaw<
    { id: string; sourceId: string; type: string | null; size: number; routing: string }[]
  >`
    SELECT id, source_id AS "sourceId", type, size, routing FROM events
    WHERE id = ANY(${originals.map(({ id }) => id)}) ORDER BY id FOR NO KEY UPDATE`;
  // Another repeat may have released one meanwhile, or a user discarded it.
  const held = events.filter(({ routing }) => routing === 'held');
  return held.length > 0 ? (await routeEvents(asSystem(route.workspaceId), held, {}, tx)).lanes : [];
}

async function write(releases: Release[], lockTimeoutMs?: number): Promise<void[]> {
  for (const route of new Set(releases.map(({ route }) => route))) {
    const originals = releases.filter((release) => release.route === route).map(({ original }) => original);
    const lanes = await transaction((tx) =>
      setLockTimeout(lockTimeoutMs, tx).then(() => routeIfHeld(route, originals, tx)),
    );
    for (const lane of lanes) wake(lane);
  }
  return [];
}

// One small group at a time, so that a provider's retries after an outage take one connection and not the pool.
const releases = groupCommit({
  write,
  sizeOf: ({ route, original, decodedSize }: Release) =>
    original.size + decodedSize + 4096 * (1 + route.endpoints.length),
  maxSize: 2 ** 20,
  ownerOf: ({ route }) => route.workspaceId,
});

/** Sends on a held event whose sender has repeated it in time. Resolves once its deliveries are on disk. */
export function releaseRepeated({ route, searchText }: NewEvent, original: Original): Promise<void> {
  return releases({ route, original, decodedSize: searchText?.length ?? 0 });
}
