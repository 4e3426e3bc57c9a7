import type { View } from '../logs/views';

type Subject = string | undefined;

const deliveries =
  (status: Extract<View, { of: 'deliveries' }>['status']) =>
  (endpointId: Subject): View => ({ of: 'deliveries', status, endpointId });
const events =
  (status: Extract<View, { of: 'events' }>['status']) =>
  (sourceId: Subject): View => ({ of: 'events', status, sourceId });
const rejections =
  (reason: Extract<View, { of: 'rejections' }>['reason']) =>
  (sourceId: Subject): View => ({ of: 'rejections', sourceId, reason });

/**
 * Everything that needs attention, with the rows that it is about, or the page that tells of it where it has none.
 * `causes.ts` says when each is present. The overview, the sidebar, the alerts and the API all go by these two.
 */
export const CONCERNS = {
  endpoint_failing: deliveries('undelivered'),
  endpoint_paused: deliveries('undelivered'),
  deliveries_failed: deliveries('failed'),
  deliveries_retrying: deliveries('retrying'),
  deliveries_late: deliveries('undelivered'),
  events_held: events('held'),
  events_unrouted: events('unrouted'),
  signatures_rejected: rejections('secret'),
  signatures_unusable: rejections('junk'),
  ids_reused: rejections('duplicate_differs'),
  bodies_too_large: rejections('body_too_large'),
  requests_over_limit: rejections('over_limit'),
  rejections_dropped: () => '/rejections',
  requests_missed: () => '/rejections',
  limit_near: () => '/usage',
  source_silent: (sourceId) => `/events?sourceId=${sourceId}`,
} satisfies Record<string, (subjectId: Subject) => View | string>;

export type ConcernKind = keyof typeof CONCERNS;
export const CONCERN_KINDS = Object.keys(CONCERNS) as ConcernKind[];
