import { z } from 'zod';
import { parseInput } from '../platform/input';
import { audited } from '../tenancy/audited';
import { changes } from '../tenancy/changes';
import type { Tenant } from '../tenancy/tenant';
import { getWorkspace } from '../tenancy/workspace';

/** Null returns a limit to the instance's setting. */
export const limitsInput = z.strictObject({
  maxStoredBytes: z.int().min(1024).nullable().optional(),
  ingestRate: z.int().min(1).max(10_000_000).nullable().optional(),
});

/** For the operator. It holds from the next event, on every instance. */
export async function setLimits(tenant: Tenant, input: z.input<typeof limitsInput>): Promise<void> {
  const data = parseInput(limitsInput, input);
  await audited(tenant, 'workspace.setLimits', tenant.workspaceId, async (tx, note) => {
    note({ name: (await getWorkspace(tenant, tx)).name });
    const before = await tx.workspace.findUniqueOrThrow({ where: { id: tenant.workspaceId } });
    for (const name of limitsInput.keyof().options) {
      if (data[name] === undefined) continue;
      const after = { [name]: data[name] ?? 'default' };
      note({ ...after, ...changes({ [name]: before[name] === null ? 'default' : Number(before[name]) }, after) });
    }
    await tx.workspace.update({ where: { id: tenant.workspaceId }, data });
  });
}
