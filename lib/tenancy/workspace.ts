import { z } from 'zod';
import { db, type Database } from '../platform/db/database';
import { RequestError } from '../platform/errors';
import { lineOfText, parseInput } from '../platform/input';
import { settings } from '../platform/settings';
import { audited } from './audited';
import { changes } from './changes';
import type { Tenant } from './tenant';

export const workspaceSchema = z.object({
  id: z.string(),
  name: z.string(),
  suspendedAt: z.date().nullable().describe('Since then events are stored, but not delivered.'),
  suspensionReason: z.string().nullable(),
  createdAt: z.date(),
});
export type Workspace = z.output<typeof workspaceSchema>;

export const workspaceInput = z.strictObject({ name: lineOfText(100) });

/** The address of a page, for a reader who may have another workspace open. */
export function workspaceUrl(workspaceId: string, page: string): string {
  return `${settings().RELEVO_URL}/workspaces/${workspaceId}/open?${new URLSearchParams({ next: page })}`;
}

export async function getWorkspace({ workspaceId }: Tenant, database: Database = db()): Promise<Workspace> {
  const row = await database.workspace.findFirst({ where: { id: workspaceId, deletedAt: null } });
  if (!row) throw new RequestError(404, 'unknown_workspace');
  return workspaceSchema.parse(row);
}

export function renameWorkspace(tenant: Tenant, input: z.input<typeof workspaceInput>): Promise<void> {
  return audited(tenant, 'workspace.rename', tenant.workspaceId, async (tx, note) => {
    const data = parseInput(workspaceInput, input);
    note({ ...data, ...changes(await getWorkspace(tenant, tx), data) });
    await tx.workspace.update({ where: { id: tenant.workspaceId }, data });
  });
}

/** For whatever would make Relevo send something. Call it after `lockWorkspace`, which a suspension waits for. */
export async function refuseIfSuspended(tenant: Tenant, tx: Database): Promise<void> {
  if ((await getWorkspace(tenant, tx)).suspendedAt) throw new RequestError(403, 'workspace_suspended');
}
