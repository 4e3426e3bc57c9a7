import { z } from 'zod';
import { shownHead } from '../events/shown-head';
import { db } from '../platform/db/database';
import { readInSlices } from '../platform/db/read-in-slices';
import { found } from '../platform/errors';
import { idSchema, oneOf, parseInput } from '../platform/input';
import { newestFirst, pageInput, toPage, type Page } from '../platform/paging';
import type { Tenant } from '../tenancy/tenant';
import {
  REASON_FILTERS,
  reasonsIn,
  type Rejection,
  type RejectionCount,
  type RejectionDetail,
  type RejectionReason,
} from './rejection';

export const listRejectionsInput = z.strictObject({
  ...pageInput,
  sourceId: idSchema.optional(),
  eventId: idSchema.optional().describe("Those that repeat this event's id."),
  reason: oneOf(REASON_FILTERS)
    .optional()
    .describe('Or `secret` for a wrong or expired one, or `junk` for no usable signature.'),
});

const select = {
  id: true,
  sourceId: true,
  reason: true,
  eventId: true,
  externalId: true,
  size: true,
  count: true,
  receivedAt: true,
  lastReceivedAt: true,
} as const;

export async function listRejections(
  { workspaceId }: Tenant,
  input: z.input<typeof listRejectionsInput> = {},
): Promise<Page<Rejection>> {
  const { sourceId, eventId, reason, ...page } = parseInput(listRejectionsInput, input);
  const where = { workspaceId, sourceId, eventId, reason: reason && { in: reasonsIn(reason) } };
  const rows = await db().rejection.findMany({ ...newestFirst(where, page), select });
  return toPage(rows as Rejection[], page.limit);
}

/** By source and reason, from the running totals. Identical requests count once. */
export async function countRejections({ workspaceId }: Tenant): Promise<RejectionCount[]> {
  const totals = await db().rejectionTotal.findMany({
    where: { workspaceId },
    orderBy: [{ sourceId: 'asc' }, { reason: 'asc' }],
  });
  return totals.map(({ sourceId, reason, count, lastAt }) => ({
    sourceId,
    reason: reason as RejectionReason,
    count,
    lastReceivedAt: lastAt,
  }));
}

export function countsMatching(
  counts: RejectionCount[],
  { sourceId, reason }: { sourceId?: string; reason?: string },
): RejectionCount[] {
  return counts.filter(
    (row) => (!sourceId || row.sourceId === sourceId) && reasonsIn(reason?.toLowerCase()).includes(row.reason),
  );
}

/** The rejections that reuse an event's id with another body. Identical requests count once. */
export async function rejectionsOfEvent(
  { workspaceId }: Tenant,
  eventId: string,
): Promise<{ count: number; latestId: string | null }> {
  const where = { workspaceId, eventId, reason: 'duplicate_differs' };
  const { _count: count, _max: latest } = await db().rejection.aggregate({ where, _count: true, _max: { id: true } });
  return { count, latestId: latest.id };
}

export async function getRejection(tenant: Tenant, id: string): Promise<RejectionDetail> {
  const { workspaceId } = tenant;
  const row = await db().rejection.findFirst({ where: { id, workspaceId }, select: { ...select, headers: true } });
  const { headers, ...rejection } = found(row, 'rejection');
  const isEventKept = !!rejection.eventId && (await db().event.count({ where: { id: rejection.eventId } })) > 0;
  return { ...rejection, isEventKept, ...shownHead(tenant, headers) } as RejectionDetail;
}

/** Empty for a body that was too large to keep. */
export async function getRejectionBody({ workspaceId }: Tenant, id: string): Promise<Uint8Array<ArrayBuffer>> {
  const select = 'SELECT body FROM rejections WHERE id = $1 AND workspace_id = $2';
  return found(await readInSlices(select, [id, workspaceId]), 'rejection');
}
