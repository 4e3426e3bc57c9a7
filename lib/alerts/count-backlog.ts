import { deliveryBacklog } from '../logs/delivery-backlog';
import { matchingDeliveries, statusesIn } from '../logs/delivery-filter';
import { countMatches } from '../logs/scan';
import { figureOf, type Totals, type View } from '../logs/views';
import { countInSteps } from '../platform/db/count-in-steps';
import { Prisma } from '../platform/db/database';
import { timeOfId } from '../platform/ids';
import { asSystem } from '../tenancy/tenant';
import type { Alert } from './alert';
import { asItWas, subjectOf } from './alert-view';

type Counted = { count: number; createdAt?: Date; from?: Date; to?: Date };

/** With the time of the count and the range of their events, from which the alert's link finds them again. */
async function countDeliveries(workspaceId: string, view: Extract<View, { of: 'deliveries' }>): Promise<Counted> {
  const createdAt = new Date();
  const backlog = deliveryBacklog(Prisma.sql`id = ${view.endpointId}`, statusesIn(view.status));
  const columns = Prisma.sql`min(key) AS "firstKey"`;
  const keys: string[] = [];
  let count = 0;
  for await (const part of countInSteps<string, { firstKey: string }>({ ...backlog, columns })) {
    count += part.count;
    keys.push(part.firstKey, part.lastKey);
  }
  if (count === 0) return { count };
  keys.sort();
  const moment = { createdAt, from: timeOfId(keys[0]!), to: new Date(timeOfId(keys.at(-1)!).getTime() + 1) };
  // The link must keep what is dismissed later. Nothing records when that was, so those dismissed before count too.
  const cancelled = matchingDeliveries(asSystem(workspaceId), { ...asItWas(view, moment), status: 'cancelled' });
  return { ...moment, count: count + (await countMatches(cancelled)).total };
}

/** Counts the rows that an alert links to. Nothing for the kinds whose cause tells its own count. */
export async function countBacklog(
  alert: Pick<Alert, 'kind' | 'subjectId'> & { workspaceId: string },
  totals: Totals,
): Promise<Counted | undefined> {
  const view = subjectOf(alert);
  if (typeof view === 'string') return undefined;
  if (view.of === 'deliveries') return countDeliveries(alert.workspaceId, view);
  return { count: (await figureOf(view, totals)).count };
}
