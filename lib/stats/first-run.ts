import { ROUTINGS } from '../events/event';
import { db, Prisma } from '../platform/db/database';
import { byIndex } from '../platform/db/sql';
import { settings } from '../platform/settings';
import type { Tenant } from '../tenancy/tenant';

/** A source that has stored this many test events is past its first run too. */
const MOST_TESTS = 1000;

/** How far one source has come: whether its provider has sent an event, and whether an endpoint of its has taken one. */
export type FirstRun = { sourceId: string | null; hasEvent: boolean; hasDelivered: boolean };

const HAS_EVENT = Prisma.sql`
  EXISTS (SELECT FROM (
    SELECT is_test, row_number() OVER () AS place FROM unnest(${ROUTINGS}::text[]) wanted, LATERAL (
      SELECT is_test FROM events WHERE source_id = source.id AND routing = ANY(ARRAY[wanted])
      ORDER BY routing DESC, id DESC LIMIT ${MOST_TESTS}) newest) event WHERE NOT is_test OR place = ${MOST_TESTS})`;

const HAS_DELIVERED = Prisma.sql`
  EXISTS (SELECT FROM subscriptions subscription, LATERAL (
    SELECT FROM deliveries WHERE endpoint_id = subscription.endpoint_id AND status = ANY(ARRAY['succeeded'])
    ORDER BY status DESC, event_id DESC LIMIT 1) one WHERE subscription.source_id = source.id)`;

/** Set up, and old enough for retention to have removed every event that would show how far it came. */
async function isEstablished(id: string): Promise<boolean> {
  const createdAt = { lt: new Date(Date.now() - settings().RELEVO_RETENTION) };
  return (await db().workspace.count({ where: { id, createdAt, sources: { some: {} }, endpoints: { some: {} } } })) > 0;
}

/**
 * The first run is over once one source has come all the way. Until then it follows a source that has had an event, or
 * else the newest: whoever adds one before the first event means to begin with that.
 */
export async function firstRunProgress({ workspaceId }: Tenant): Promise<FirstRun> {
  const sources = Prisma.sql`
    SELECT id AS "sourceId", ${HAS_EVENT} AS "hasEvent", ${HAS_DELIVERED} AS "hasDelivered", deleted_at
    FROM sources source WHERE workspace_id = ${workspaceId} OFFSET 0`;
  const [{ sourceId, hasEvent, hasDelivered } = { sourceId: null, hasEvent: false, hasDelivered: false }] =
    await byIndex(
      (tx) => tx.$queryRaw<FirstRun[]>`
    (SELECT * FROM (${sources}) finished WHERE "hasEvent" AND "hasDelivered" LIMIT 1)
    UNION ALL
    (SELECT * FROM (${sources}) begun WHERE deleted_at IS NULL ORDER BY "hasEvent" DESC, "sourceId" DESC LIMIT 1)
    LIMIT 1`,
    );
  const isOver = (hasEvent && hasDelivered) || (await isEstablished(workspaceId));
  return { sourceId, hasEvent: hasEvent || isOver, hasDelivered: hasDelivered || isOver };
}
