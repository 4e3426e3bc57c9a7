import { db, Prisma } from '../platform/db/database';
import { lineOfText } from '../platform/input';
import type { Tenant } from '../tenancy/tenant';
import { bodyContains, numberAfterHash } from './body-contains';
import { deliveryKey } from '../queue/delivery-id';

export const searchField = lineOfText(200)
  .optional()
  .describe(
    "An event's or a delivery's id, the provider's id, or text in the body. Letter case and escaping are ignored.",
  );

/** Of searching one event, where checking a row costs 1. Expects the table as `event`, as does the next. */
export const SEARCH_COST = Prisma.sql`2 + (event.size + coalesce(event.search_size, 0)) / 400`;

export function eventMentions(text: string): Prisma.Sql {
  const ids = Prisma.sql`lower(${text}), lower(${numberAfterHash(text) ?? text})`;
  return Prisma.sql`(lower(event.external_id) IN (${ids}) OR (SELECT ${bodyContains(text)} FROM payloads WHERE event_id = event.id))`;
}

/** Those of the `rows` whose event, named by `key`, meets `search`. An event's 250 deliveries share one look at its body. */
export function searchedByEvent(rows: Prisma.Sql, search: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(
    WITH candidate AS MATERIALIZED (${rows})
    SELECT * FROM candidate WHERE (key IN (
      SELECT key FROM (SELECT DISTINCT key FROM candidate OFFSET 0) one
      WHERE (SELECT ${search} FROM events event WHERE event.id = one.key))) IS TRUE)`;
}

/** A search for one of our own ids is no search for text. Returns the filter with that id in place of `q`. */
export async function resolveOwnId<Filter extends { q?: string }>(
  { workspaceId }: Tenant,
  filter: Filter,
): Promise<Filter & { ownId?: string }> {
  const ownId = filter.q?.toLowerCase();
  if (!ownId || !/^(evt|dlv)_/.test(ownId)) return filter;
  const isOwn = await db().event.count({ where: { id: eventIdIn(ownId), workspaceId } });
  return isOwn ? { ...filter, q: undefined, ownId } : filter;
}

export const eventIdIn = (ownId: string): string => (ownId.startsWith('dlv_') ? deliveryKey(ownId).eventId : ownId);

/** The events that their provider calls this, by index. Further ones, and other mixes of letter case, are left to the scan. */
export async function eventsCalled({ workspaceId }: Tenant, externalId: string): Promise<string[]> {
  const ids = [externalId, numberAfterHash(externalId) ?? externalId];
  const spellings = [...new Set(ids.flatMap((id) => [id, id.toLowerCase(), id.toUpperCase()]))];
  const rows = await db().$queryRaw<{ id: string }[]>`
    SELECT event.id FROM sources source, unnest(${spellings}::text[]) spelling,
      LATERAL (SELECT id FROM events WHERE source_id = source.id AND external_id = spelling LIMIT 20) event
    WHERE source.workspace_id = ${workspaceId}`;
  return rows.map(({ id }) => id);
}
