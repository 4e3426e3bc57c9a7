import { z } from 'zod';
import { shownHeadFields } from '../events/shown-head';

const MIB = 2 ** 20;

/**
 * Each class has its own budget, so that a stranger's requests cannot crowd out more trusted ones. The first two are
 * a workspace's, and take no more once full. Junk's is a source's, which keeps the latest.
 */
export const REJECTION_BUDGETS = {
  signed: { count: 100_000, bytes: 1024 * MIB },
  plausible: { count: 100_000, bytes: 1024 * MIB },
  junk: { count: 100, bytes: 16 * MIB },
};
export type Trust = keyof typeof REJECTION_BUDGETS;

export const TRUST_BY_REASON = {
  over_limit: 'signed',
  duplicate_differs: 'signed',
  signature_previous_secret: 'signed',
  signature_wrong: 'plausible',
  body_too_large: 'plausible',
  signature_malformed: 'junk',
  signature_missing: 'junk',
} satisfies Record<string, Trust>;

export type RejectionReason = keyof typeof TRUST_BY_REASON;
export const REJECTION_REASONS = Object.keys(TRUST_BY_REASON) as RejectionReason[];

/** Another secret or scheme may make such a request valid. */
export const isAboutSignature = (reason: string): boolean => reason.startsWith('signature_');

/** What the list can be filtered by besides one reason. Only the first is fixed by correcting the secret. */
const REASON_GROUPS: Record<'secret' | 'junk', RejectionReason[]> = {
  secret: ['signature_wrong', 'signature_previous_secret'],
  junk: REJECTION_REASONS.filter((reason) => TRUST_BY_REASON[reason] === 'junk'),
};
export type ReasonFilter = RejectionReason | keyof typeof REASON_GROUPS;
export const REASON_FILTERS = [...REJECTION_REASONS, ...Object.keys(REASON_GROUPS)] as ReasonFilter[];

export function reasonsIn(filter: string | undefined): RejectionReason[] {
  if (filter === 'secret' || filter === 'junk') return REASON_GROUPS[filter];
  return REJECTION_REASONS.filter((reason) => !filter || reason === filter);
}

/** What checking again can turn into events. */
export const isRecheckable = (reason: string): boolean => isAboutSignature(reason) || reason === 'over_limit';

export const rejectionSchema = z.object({
  id: z.string(),
  sourceId: z.string(),
  reason: z.enum(REJECTION_REASONS),
  eventId: z.string().nullable().describe('The accepted event whose id it repeats with other bytes.'),
  externalId: z.string().nullable().describe('The id that it repeats.'),
  size: z.int(),
  count: z.int().describe('How many identical requests arrived.'),
  receivedAt: z.date().describe('When the first of them arrived.'),
  lastReceivedAt: z.date(),
});
export const rejectionDetailSchema = rejectionSchema.extend({
  ...shownHeadFields,
  isEventKept: z.boolean().describe('Whether `eventId` can still be read. Retention may have removed that event.'),
});
export const rejectionCountSchema = z.object({
  sourceId: z.string(),
  reason: z.enum(REJECTION_REASONS),
  count: z.int(),
  lastReceivedAt: z.date(),
});

export type Rejection = z.output<typeof rejectionSchema>;
export type RejectionDetail = z.output<typeof rejectionDetailSchema>;
export type RejectionCount = z.output<typeof rejectionCountSchema>;
