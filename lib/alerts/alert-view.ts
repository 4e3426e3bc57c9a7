import { addressOf, type View } from '../logs/views';
import type { Alert } from './alert';
import { CONCERNS } from './concerns';

type Subject = Pick<Alert, 'kind' | 'subjectId'>;
type Moment = { createdAt: Date; from: Date; to: Date };

/** The rows that an alert is about, or the page that tells of it. */
export function subjectOf({ kind, subjectId }: Subject): View | string {
  if (kind === 'test') return '/alerts';
  return CONCERNS[kind === 'endpoint_recovered' ? 'endpoint_failing' : kind](subjectId);
}

/** The filter for the deliveries that a view had when an alert was raised, whatever has become of them since. */
export function asItWas(
  { endpointId, status }: Extract<View, { of: 'deliveries' }>,
  { createdAt, from, to }: Moment,
): { endpointId?: string; from: string; to: string; failedAt?: string; undeliveredAt?: string } {
  const moment = { [status === 'failed' ? 'failedAt' : 'undeliveredAt']: createdAt.toISOString() };
  return { endpointId, ...moment, from: from.toISOString(), to: to.toISOString() };
}

/** Where an alert's link leads. An alert is read long after it was raised, and its count must still hold. */
export function viewOf({ from, to, createdAt, ...alert }: Subject & Pick<Alert, keyof Moment>): string {
  const view = subjectOf(alert);
  if (typeof view === 'string') return view;
  if (view.of !== 'deliveries' || !from || !to) return addressOf(view);
  return addressOf({ of: view.of, ...asItWas(view, { createdAt, from, to }) });
}
