import type { Backlog } from '../platform/db/count-in-steps';
import { Prisma } from '../platform/db/database';

/**
 * The deliveries of these endpoints in these states, for `countInSteps`. `= ANY` keeps the status in the ORDER BY, so
 * that the planner must take the index on (status, endpoint, event) and cannot walk the primary key.
 */
export function deliveryBacklog<Status extends string>(
  endpoints: Prisma.Sql,
  states: readonly Status[],
  groupBy?: Prisma.Sql,
): Backlog<Status> {
  return {
    owners: Prisma.sql`SELECT id FROM endpoints WHERE ${endpoints}`,
    states,
    groupBy,
    rows: Prisma.sql`
      SELECT event_id AS key ${groupBy ? Prisma.sql`, ${groupBy}` : Prisma.empty} FROM deliveries
      WHERE status = ANY(ARRAY[run.state]) AND endpoint_id = run.owner AND event_id > run.after ORDER BY status, event_id`,
  };
}
