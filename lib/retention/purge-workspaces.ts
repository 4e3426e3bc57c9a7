import { ROUTINGS } from '../events/event';
import { db, Prisma, transaction } from '../platform/db/database';
import { deleteEvents } from './delete-events';
import { deleteCounts, deleteRejections, deleteReplays, deleteRows } from './expire-records';
import { nextBatch } from './next-batch';

/** Returns whether there were any. */
async function deleteSomeEvents(workspaceId: string): Promise<boolean> {
  const [group] = await db().$queryRaw<{ sourceId: string; routing: string }[]>`
    SELECT source.id AS "sourceId", wanted AS routing FROM sources source, unnest(${ROUTINGS}::text[]) wanted, LATERAL (
      SELECT FROM events WHERE source_id = source.id AND routing = ANY(ARRAY[wanted]) ORDER BY routing, id LIMIT 1) event
    WHERE workspace_id = ${workspaceId} LIMIT 1`;
  if (!group) return false;
  const within = Prisma.sql`source_id = ${group.sourceId} AND routing = ANY(ARRAY[${group.routing}::text])`;
  const { ids } = await nextBatch({ after: '', within, order: 'routing, id' }, db());
  await transaction((tx) => deleteEvents(ids, tx));
  return true;
}

async function purgeSome(workspaceId: string): Promise<void> {
  if (await deleteSomeEvents(workspaceId)) return;
  if (await deleteRejections(Prisma.sql`workspace_id = ${workspaceId}`)) return;
  if (await deleteCounts(Prisma.sql`owner.workspace_id = ${workspaceId}`)) return;
  if (await deleteReplays(Prisma.sql`workspace_id = ${workspaceId}`)) return;
  if (await deleteRows('audit_entries', Prisma.sql`workspace_id = ${workspaceId}`)) return;
  // Every other table follows by its foreign key.
  await transaction(async (tx) => {
    await tx.workspace.deleteMany({ where: { id: workspaceId } });
    await tx.workspaceUsage.deleteMany({ where: { workspaceId } });
  });
}

/** Removes a batch of the rows of each deleted workspace, and at last the workspace. Returns whether there may be more. */
export async function purgeWorkspaces(): Promise<boolean> {
  const workspaces = await db().workspace.findMany({
    where: { deletedAt: { not: null } },
    orderBy: { deletedAt: 'desc' },
    select: { id: true },
    take: 5,
  });
  for (const { id } of workspaces) await purgeSome(id);
  return workspaces.length > 0;
}
