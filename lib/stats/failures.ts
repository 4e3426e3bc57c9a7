import { z } from 'zod';
import { FAILURE_CAUSES } from '../destinations/failure-causes';
import { shownUrl, type StoredUrl } from '../endpoints/sealed-url';
import { timeOfId } from '../platform/ids';
import { deliveryBacklog } from '../logs/delivery-backlog';
import { addressOf, type Figure, type Totals } from '../logs/views';
import { countInSteps } from '../platform/db/count-in-steps';
import { Prisma } from '../platform/db/database';
import type { Tenant } from '../tenancy/tenant';
import { firstMet } from './cause-since';

export const failureGroupSchema = z.object({
  endpointId: z.string(),
  endpointUrl: z.string(),
  endpointName: z.string().nullable(),
  error: z.enum(FAILURE_CAUSES),
  statusCode: z.int().nullable(),
  failed: z.int(),
  retrying: z.int(),
  since: z.date().describe('When the oldest of their events was received.'),
  causeSince: z.date().describe('When an attempt first met this cause after that.'),
});
export type FailureGroup = z.output<typeof failureGroupSchema>;

type Cause = Pick<FailureGroup, 'endpointName' | 'error' | 'statusCode'> & { oldest: string; endpoint: StoredUrl };

const BY_CAUSE = Prisma.sql`last_error, last_status_code`;
const CAUSE_COLUMNS = Prisma.sql`last_error AS error, last_status_code AS "statusCode", min(key) AS oldest,
    (SELECT json_build_object('id', id, 'url', url, 'sealedUrl', sealed_url) FROM endpoints WHERE id = run.owner) AS endpoint,
    (SELECT name FROM endpoints WHERE id = run.owner) AS "endpointName"`;

const sizeOf = ({ failed, retrying }: Pick<FailureGroup, 'failed' | 'retrying'>): number => failed + retrying;

/** Failed and retrying deliveries by endpoint and by the cause of their last attempt, the largest group first. */
export async function groupFailures(tenant: Tenant): Promise<FailureGroup[]> {
  const backlog = deliveryBacklog(Prisma.sql`workspace_id = ${tenant.workspaceId}`, ['retrying', 'failed'], BY_CAUSE);
  const groups = new Map<string, Omit<FailureGroup, 'causeSince'> & { oldestEventId: string }>();
  for await (const part of countInSteps<'retrying' | 'failed', Cause>({ ...backlog, columns: CAUSE_COLUMNS })) {
    const { ownerId: endpointId, endpointName, error, statusCode } = part;
    const endpointUrl = shownUrl(tenant, part.endpoint);
    const since = timeOfId(part.oldest);
    const key = `${endpointId} ${error} ${statusCode}`;
    const group = groups.get(key) ?? {
      endpointId,
      endpointUrl,
      endpointName,
      error,
      statusCode,
      failed: 0,
      retrying: 0,
      since,
      oldestEventId: part.oldest,
    };
    group[part.state] += part.count;
    if (part.oldest < group.oldestEventId) Object.assign(group, { since, oldestEventId: part.oldest });
    groups.set(key, group);
  }
  const sorted = [...groups]
    .sort(([keyA, a], [keyB, b]) => sizeOf(b) - sizeOf(a) || (keyA < keyB ? -1 : 1))
    .map(([, group]) => group);
  const times = await firstMet(sorted);
  return sorted.map((group, index) => failureGroupSchema.parse({ ...group, causeSince: times[index] ?? group.since }));
}

/** A group's cause as a filter of the log. */
export function filterOf({ endpointId, error, statusCode }: FailureGroup): Record<string, string | undefined> {
  return { endpointId, error, statusCode: statusCode?.toString() };
}

export function figureOfGroup(group: FailureGroup, status: 'failed' | 'retrying'): Figure {
  return { count: group[status], href: addressOf({ of: 'deliveries', status, ...filterOf(group) }) };
}

/** Takes the failed and retrying deliveries from their groups, so that they are read once and a sum equals its parts. */
export function withFailures(totals: Totals, groups: FailureGroup[]): Totals {
  const counts: Record<'failed' | 'retrying', Record<string, number>> = { failed: {}, retrying: {} };
  for (const group of groups) {
    for (const status of ['failed', 'retrying'] as const)
      counts[status][group.endpointId] = (counts[status][group.endpointId] ?? 0) + group[status];
  }
  return {
    ...totals,
    deliveries: async (status) => (status === 'pending' ? totals.deliveries(status) : counts[status]),
  };
}
