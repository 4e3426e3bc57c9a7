import { DELIVERY_STATUSES } from '../queue/delivery-state';
import { Prisma, transaction } from '../platform/db/database';
import { settings } from '../platform/settings';

const AT_ONCE = 20;

type Kind = 'source' | 'endpoint';

/** The events that an endpoint's filter passed over name it until retention has removed them. */
const explainsNoSkip =
  (): Prisma.Sql => Prisma.sql`(cardinality(owner.event_types) = 0 AND owner.conditions::text = '[]'
  OR owner.deleted_at < ${new Date(Date.now() - settings().RELEVO_RETENTION)}::timestamp)`;

// Subqueries with a limit, so that each is a look into an index and never a join over the whole table.
const isUnused = (): Record<Kind, Prisma.Sql> => ({
  source: Prisma.sql`
    (SELECT true FROM events WHERE source_id = owner.id ORDER BY external_id LIMIT 1) IS NULL
    AND (SELECT true FROM rejections WHERE source_id = owner.id LIMIT 1) IS NULL`,
  endpoint: Prisma.sql`(
    SELECT true FROM unnest(${DELIVERY_STATUSES}::text[]) wanted, LATERAL (
      SELECT FROM deliveries WHERE endpoint_id = owner.id AND status = ANY(ARRAY[wanted]) ORDER BY status, event_id LIMIT 1) delivery
    LIMIT 1) IS NULL AND ${explainsNoSkip()}`,
});

function forget(kind: Kind): Promise<number> {
  const noun = Prisma.raw(kind);
  return transaction(async (tx) => {
    // With the workspace's lock, or the deletion of its subscriptions could deadlock with an edit of an endpoint.
    const rows = await tx.$queryRaw<{ id: string }[]>`
      SELECT owner.id FROM ${noun}s owner JOIN workspaces ON workspaces.id = owner.workspace_id
      WHERE owner.deleted_at IS NOT NULL AND ${isUnused()[kind]} LIMIT ${AT_ONCE}
      FOR NO KEY UPDATE OF workspaces SKIP LOCKED FOR UPDATE OF owner SKIP LOCKED`;
    if (rows.length === 0) return 0;
    // Asked again under the lock, since a rejection may have become an event meanwhile.
    await tx.$executeRaw`
      WITH gone AS (DELETE FROM ${noun}s owner WHERE id = ANY(${rows.map(({ id }) => id)}) AND ${isUnused()[kind]} RETURNING id)
      DELETE FROM ${noun}_counts WHERE ${noun}_id = ANY(ARRAY(SELECT id FROM gone))`;
    return rows.length;
  });
}

/** Removes deleted sources and endpoints that nothing in the log names any more. Returns whether there may be more. */
export async function forgetDeleted(): Promise<boolean> {
  return Math.max(await forget('source'), await forget('endpoint')) === AT_ONCE;
}
