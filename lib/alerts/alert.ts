import { z } from 'zod';
import type { Row } from '../platform/db/database';
import { workspaceUrl } from '../tenancy/workspace';
import { viewOf } from './alert-view';

export const ALERT_KINDS = [
  'endpoint_failing',
  'endpoint_recovered',
  'endpoint_paused',
  'deliveries_failed',
  'signatures_rejected',
  'events_held',
  'limit_near',
  'source_silent',
  'ids_reused',
  'bodies_too_large',
  'rejections_dropped',
  'requests_missed',
  'requests_over_limit',
  'signatures_unusable',
  'events_unrouted',
] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

export const alertSchema = z.object({
  id: z.string(),
  kind: z.enum([...ALERT_KINDS, 'test']),
  subjectId: z
    .string()
    .describe(
      'The endpoint, source or gap; for a limit, storage, sources or endpoints; for missed requests, the cause.',
    ),
  subjectName: z.string(),
  count: z
    .int()
    .describe('Deliveries, requests or events; for a limit, the percentage used; for silence, minutes. 0 if unknown.'),
  from: z
    .date()
    .nullable()
    .describe('For deliveries, and for requests that could not be kept, when the first event or request arrived.'),
  to: z.date().nullable(),
  url: z.string().describe('The view in the dashboard that shows them.'),
  createdAt: z.date(),
  resolvedAt: z.date().nullable(),
});
export type Alert = z.output<typeof alertSchema>;

export const kindsInput = z.array(z.enum(ALERT_KINDS)).max(ALERT_KINDS.length);

/** A reader's time zone is not known outside the browser. */
const inUtc = (time: Date | null): string => (time ? `${time.toISOString().slice(0, 19).replace('T', ' ')} UTC` : '');

/** What an alert's title and text may name. */
export function textValuesOf({
  subjectName,
  subjectId,
  count,
  from,
  to,
}: Alert): Record<'name' | 'subject' | 'from' | 'to', string> & { count: number } {
  return { name: subjectName, subject: subjectId, count, from: inUtc(from), to: inUtc(to) };
}

export function toAlert({
  id,
  workspaceId,
  subjectId,
  subjectName,
  count,
  from,
  to,
  createdAt,
  resolvedAt,
  ...row
}: Row.Alert): Alert {
  const kind = row.kind as Alert['kind'];
  const url = workspaceUrl(workspaceId, viewOf({ kind, subjectId, from, to, createdAt }));
  return { id, kind, subjectId, subjectName, count, from, to, url, createdAt, resolvedAt };
}
