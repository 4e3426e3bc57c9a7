import { z } from 'zod';
import { Prisma } from '../platform/db/database';
import { byIndex } from '../platform/db/sql';
import { forEachSelected, type Selected, type SelectionResult } from '../platform/each-selected';
import { found } from '../platform/errors';
import { idSchema, oneOf, parseInput } from '../platform/input';
import { audited, authorize } from '../tenancy/audited';
import type { Tenant } from '../tenancy/tenant';
import { deleteSomeRejections } from './delete-rejections';
import { countRejections, countsMatching } from './read-rejections';
import { REJECTION_REASONS } from './rejection';

export const dismissRejectionsInput = z.strictObject({
  sourceId: idSchema,
  reason: oneOf(REJECTION_REASONS),
  upTo: z.iso
    .datetime({ offset: true, error: 'a time such as 2027-01-31T18:00:00Z' })
    .optional()
    .describe('Spares those that first arrived after this time.'),
});

export async function dismissRejection(tenant: Tenant, id: string): Promise<void> {
  await audited(tenant, 'rejection.dismiss', id, async (tx) => {
    const { count } = await tx.rejection.deleteMany({ where: { id, workspaceId: tenant.workspaceId } });
    found(count || undefined, 'rejection');
  });
}

export async function dismissSelectedRejections(tenant: Tenant, input: Selected): Promise<SelectionResult> {
  authorize(tenant, 'rejection.dismiss');
  return forEachSelected(input, (id) => dismissRejection(tenant, id));
}

/** Deletes a source's rejections of one reason, in batches. Those that arrive meanwhile stay. The source may be deleted. */
export async function dismissRejections(
  tenant: Tenant,
  input: z.input<typeof dismissRejectionsInput>,
): Promise<{ dismissed: number }> {
  const { sourceId, reason, upTo } = parseInput(dismissRejectionsInput, input);
  const total = await audited(tenant, 'rejection.dismissAll', sourceId, async (tx, note) => {
    const source = await tx.source.findFirst({ where: { id: sourceId, workspaceId: tenant.workspaceId } });
    note({ name: found(source, 'source').name, reason });
    return tx.rejectionTotal.findUnique({ where: { sourceId_reason: { sourceId, reason } } });
  });
  if (!total) return { dismissed: 0 };

  const last = new Date(Math.min(total.lastAt.getTime(), upTo ? Date.parse(upTo) : Infinity));
  const condition = Prisma.sql`source_id = ${sourceId} AND reason = ${reason} AND received_at <= ${last}::timestamp`;
  for (let dismissed = 0; ;) {
    const { length } = await byIndex((tx) => deleteSomeRejections(condition, tx));
    if (length === 0) return { dismissed };
    dismissed += length;
  }
}

/** `dismissRejections` for each source and reason that the filter leaves. */
export async function dismissMatchingRejections(
  tenant: Tenant,
  { upTo, ...filter }: { sourceId?: string; reason?: string; upTo?: string },
): Promise<{ dismissed: number }> {
  authorize(tenant, 'rejection.dismissAll');
  let dismissed = 0;
  for (const { sourceId, reason } of countsMatching(await countRejections(tenant), filter))
    dismissed += (await dismissRejections(tenant, { sourceId, reason, upTo })).dismissed;
  return { dismissed };
}

export async function dismissGap(tenant: Tenant, id: string): Promise<void> {
  await audited(tenant, 'gap.dismiss', id, async (tx, note) => {
    const where = { id, workspaceId: tenant.workspaceId };
    const { cause, count, from, to } = found(await tx.gap.findFirst({ where }), 'other');
    // The entry is all that remains of it.
    note({ reason: cause, ...(count && { total: count }), from: from.toISOString(), to: to.toISOString() });
    await tx.gap.deleteMany({ where });
  });
}
