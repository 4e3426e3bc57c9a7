import { causesAt } from '../alerts/causes';
import { CONCERN_KINDS, type ConcernKind } from '../alerts/concerns';
import { Prisma } from '../platform/db/database';
import { byIndex } from '../platform/db/sql';
import type { Tenant } from '../tenancy/tenant';

/** `count` is null where the concern has rows, which are counted through its view. */
export type Concern = { kind: ConcernKind; subjectId: string; subjectName: string; count: number | null };

/** What needs attention in a workspace. It looks for the first row of each backlog and counts none, so every page can ask. */
export function findConcerns({ workspaceId }: Tenant): Promise<Concern[]> {
  const causes = causesAt(Date.now(), 'attention');
  const parts = CONCERN_KINDS.map(
    (kind, place) => Prisma.sql`
      SELECT ${place}::int AS place, ${kind}::text AS kind, id COLLATE "C", name COLLATE "C", count::int
      FROM (${causes[kind]}) cause WHERE workspace_id = ${workspaceId}`,
  );
  return byIndex(
    (tx) => tx.$queryRaw<Concern[]>`
    SELECT kind, id AS "subjectId", name AS "subjectName", count FROM (${Prisma.join(parts, ' UNION ALL ')}) concern
    ORDER BY place, id`,
  );
}
