import { countWaitingEvents, type WaitingEvents } from '../events/count-waiting-events';
import { countRejections } from '../rejections/read-rejections';
import { reasonsIn, type ReasonFilter, type RejectionCount } from '../rejections/rejection';
import type { Tenant } from '../tenancy/tenant';
import { statusesIn, type UNDELIVERED } from './delivery-filter';
import { countDeliveries } from './list-deliveries';

export type Undelivered = (typeof UNDELIVERED)[number];

/** Some rows of a list. Their number and their address both come from this, so that the two cannot disagree. */
export type View =
  | { of: 'deliveries'; endpointId?: string; status: Undelivered | 'undelivered' }
  | { of: 'events'; sourceId?: string; status: WaitingEvents['status'] }
  | { of: 'rejections'; sourceId?: string; reason?: ReasonFilter };

/** What a `CountLink` takes. */
export type Figure = { count: number; href: string };

/** The counts that views are added up from. */
export type Totals = {
  deliveries: (status: Undelivered) => Promise<Record<string, number>>;
  events: () => Promise<WaitingEvents[]>;
  rejections: () => Promise<RejectionCount[]>;
};

/** Reads each count when it is first wanted, and once. */
export function totalsOf(tenant: Tenant): Totals {
  const deliveries: Partial<Record<Undelivered, Promise<Record<string, number>>>> = {};
  let events: Promise<WaitingEvents[]> | undefined;
  let rejections: Promise<RejectionCount[]> | undefined;
  return {
    deliveries: (status) => (deliveries[status] ??= countDeliveries(tenant, [status])),
    events: () => (events ??= countWaitingEvents(tenant)),
    rejections: () => (rejections ??= countRejections(tenant)),
  };
}

/** A list's address in the dashboard. The two statuses that have a page of their own lead there. */
export function addressOf({ of, ...filter }: { of: View['of'] } & Record<string, string | undefined>): string {
  const hasOwnPage = filter.status === (of === 'deliveries' ? 'failed' : 'held');
  const query = Object.entries({
    ...filter,
    ...(hasOwnPage && { status: undefined }),
  }).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `/${hasOwnPage ? filter.status : of}${query.length > 0 ? `?${new URLSearchParams(query)}` : ''}`;
}

async function countsIn(view: View, totals: Totals): Promise<number[]> {
  if (view.of === 'deliveries') {
    const byStatus = await Promise.all(statusesIn(view.status).map(totals.deliveries));
    return byStatus.flatMap((counts) => (view.endpointId ? (counts[view.endpointId] ?? 0) : Object.values(counts)));
  }
  const rows =
    view.of === 'events'
      ? (await totals.events()).filter(({ status }) => status === view.status)
      : (await totals.rejections()).filter(({ reason }) => reasonsIn(view.reason).includes(reason));
  return rows.filter(({ sourceId }) => !view.sourceId || sourceId === view.sourceId).map(({ count }) => count);
}

export async function figureOf(view: View, totals: Totals): Promise<Figure> {
  return { count: (await countsIn(view, totals)).reduce((sum, count) => sum + count, 0), href: addressOf(view) };
}
