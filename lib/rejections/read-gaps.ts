import { z } from 'zod';
import { db } from '../platform/db/database';
import { idSchema, parseInput } from '../platform/input';
import { newestFirst, pageInput, toPage, type Page } from '../platform/paging';
import type { Tenant } from '../tenancy/tenant';
import type { Gap } from './gap';

export const listGapsInput = z.strictObject({
  ...pageInput,
  sourceId: idSchema.optional().describe('Only the gaps that may concern this source.'),
});

export async function listGaps({ workspaceId }: Tenant, input: z.input<typeof listGapsInput> = {}): Promise<Page<Gap>> {
  const { sourceId, ...page } = parseInput(listGapsInput, input);
  const where = { workspaceId, ...(sourceId && { OR: [{ sourceId }, { sourceId: null }] }) };
  const select = { id: true, sourceId: true, cause: true, count: true, from: true, to: true };
  return toPage((await db().gap.findMany({ ...newestFirst(where, page), select })) as Gap[], page.limit);
}
