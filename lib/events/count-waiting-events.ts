import { db } from '../platform/database';
import type { Tenant } from '../tenancy/tenant';

export type WaitingEvents = { sourceId: string; status: 'held' | 'unrouted'; count: number };

/** Events that go nowhere until a user acts, by source. */
export function countWaitingEvents({ workspaceId }: Tenant): Promise<WaitingEvents[]> {
  return db().$queryRaw`
    SELECT source.id AS "sourceId", status, count FROM sources source, unnest(ARRAY['held', 'unrouted']) status,
      LATERAL (SELECT count(*)::int FROM events WHERE source_id = source.id AND routing = status) waiting
    WHERE source.workspace_id = ${workspaceId} AND count > 0`;
}
