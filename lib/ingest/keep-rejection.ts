import { transaction, type Database } from '../platform/database';
import { groupCommit } from '../platform/group-commit';
import { newId } from '../platform/ids';
import { processWide } from '../platform/process-wide';
import type { Headers } from '../providers/provider';
import type { Route } from '../sources/route';
import { REJECTION_BUDGETS, TRUST_BY_REASON, type RejectionReason } from './rejection';

export type NewRejection = {
  route: Route;
  reason: RejectionReason;
  headers: Headers;
  body?: Buffer;
  size: number;
  eventId?: string;
  receivedAt: number;
};

/** The newest always stays. Rows that another instance is removing are left to it. */
function trimToBudget(sourceId: string, trust: keyof typeof REJECTION_BUDGETS, tx: Database): Promise<number> {
  const { count, bytes } = REJECTION_BUDGETS[trust];
  return tx.$executeRaw`
    DELETE FROM rejections WHERE id IN (
      SELECT id FROM rejections WHERE id IN (
        SELECT id FROM (
          SELECT id, row_number() OVER newer AS place,
            sum(coalesce(octet_length(body), 0) + octet_length(headers)) OVER newer AS bytes
          FROM rejections WHERE source_id = ${sourceId} AND trust = ${trust} WINDOW newer AS (ORDER BY id DESC)) kept
        WHERE place > ${count} OR (place > 1 AND bytes > ${bytes}))
      FOR UPDATE SKIP LOCKED)`;
}

function write(rejections: NewRejection[]): Promise<('kept' | 'outdated')[]> {
  return transaction(async (tx) => {
    const where = { id: { in: rejections.map(({ route }) => route.id) } };
    const sources = await tx.source.findMany({ where, select: { id: true, revision: true } });
    const isCurrent = ({ route }: NewRejection): boolean =>
      sources.some(({ id, revision }) => id === route.id && revision === route.revision);

    const data = rejections.filter(isCurrent).map(({ route, headers, body, size, receivedAt, ...rest }) => ({
      ...rest,
      id: newId('rej', receivedAt),
      workspaceId: route.workspaceId,
      sourceId: route.id,
      trust: TRUST_BY_REASON[rest.reason],
      headers: JSON.stringify(headers),
      body: body && new Uint8Array(body),
      size: Math.min(size, 2 ** 31 - 1),
      receivedAt: new Date(receivedAt),
    }));
    await tx.rejection.createMany({ data });
    for (const { sourceId, trust } of new Map(data.map((row) => [row.sourceId + row.trust, row])).values()) {
      await trimToBudget(sourceId, trust, tx);
    }
    return rejections.map((rejection) => (isCurrent(rejection) ? 'kept' : 'outdated'));
  });
}

const commits = processWide('rejections', () =>
  groupCommit({ write, sizeOf: ({ body }) => 16 * 1024 + (body?.length ?? 0), maxSize: 4 * 2 ** 20 }),
);

/** `outdated`: the source changed since its route was read, so the request must be judged again. */
export function keepRejection(rejection: NewRejection): Promise<'kept' | 'outdated'> {
  return commits()(rejection);
}
