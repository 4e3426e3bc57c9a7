import { db } from '../platform/database';
import type { Lane } from './claim';

/** The endpoints that have a delivery due by this time. It hops from one endpoint to the next, whatever their backlog. */
export function findDueLanes(dueBy: number): Promise<(Lane & { dueAt: Date })[]> {
  return db().$queryRaw`
    WITH RECURSIVE lane AS (
      (SELECT endpoint_id, due_at FROM deliveries WHERE due_at IS NOT NULL ORDER BY endpoint_id, due_at LIMIT 1)
      UNION ALL
      SELECT next.* FROM lane, LATERAL (
        SELECT endpoint_id, due_at FROM deliveries WHERE due_at IS NOT NULL AND endpoint_id > lane.endpoint_id
        ORDER BY endpoint_id, due_at LIMIT 1) next
    )
    SELECT endpoint_id AS "endpointId", workspace_id AS "workspaceId", due_at AS "dueAt"
    FROM lane JOIN endpoints endpoint ON endpoint.id = endpoint_id
    WHERE due_at <= ${new Date(dueBy)}::timestamp AND paused_at IS NULL ORDER BY due_at`;
}
