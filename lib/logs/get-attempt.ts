import { z } from 'zod';
import { rebuildRequest } from '../delivery/rebuild-request';
import type { RequestDetails } from '../delivery/request-settings';
import type { FailureCause } from '../destinations/failure-causes';
import { getEventBodyStart } from '../events/get-event-body-start';
import { shownHead } from '../events/shown-head';
import { decodeHead } from '../payloads/message';
import { readableStart } from '../payloads/readable-start';
import { decrypt, ifReadable } from '../platform/crypto/encryption';
import { db, type Row } from '../platform/db/database';
import { found } from '../platform/errors';
import { parseInput } from '../platform/input';
import { deliveryKey } from '../queue/delivery-id';
import type { Tenant } from '../tenancy/tenant';
import { endpointUrlFor } from '../tenancy/withhold';
import { attemptSchema, type Attempt } from './delivery';
import { shownAnswers } from './shown-answers';

const SHOWN_BODY_BYTES = 16 * 1024;
const LARGEST_NUMBER = 2 ** 31 - 1;

/** These end an attempt before there is a connection to write to. */
const BEFORE_SENDING: FailureCause[] = [
  'dns',
  'connection_refused',
  'certificate_expired',
  'certificate_untrusted',
  'certificate_wrong_name',
  'address_blocked',
  'https_required',
];

export const getAttemptInput = z.strictObject({
  number: z.coerce
    .number<number | string>()
    .int()
    .min(1)
    .max(LARGEST_NUMBER)
    .optional()
    .describe('By default the latest.'),
});

const sentRequestSchema = z.object({
  method: z.string(),
  url: z
    .string()
    .describe(
      "As it was then, with *** for tokens and the values of the endpoint's query. A viewer gets only its host.",
    ),
  headers: z.record(z.string(), z.string()).describe('As they were spelled, with *** for signatures and credentials.'),
  body: z.string().describe('Its first 16 KiB as text, decompressed and decoded from its charset.'),
  isBodyCut: z.boolean(),
  wasSent: z
    .boolean()
    .nullable()
    .describe('False if no connection was made. Null if no answer tells whether it arrived.'),
});
export const attemptDetailSchema = attemptSchema.extend({
  request: sentRequestSchema
    .nullable()
    .describe('Null if none could be built, or the attempt is from before requests were kept.'),
});

export type SentRequest = z.output<typeof sentRequestSchema>;
export type AttemptDetail = z.output<typeof attemptDetailSchema>;

async function requestOf(tenant: Tenant, attempt: Row.Attempt): Promise<SentRequest | null> {
  const { eventId, endpointId, settingsId, startedAt, statusCode, error } = attempt;
  const settings = settingsId && (await db().requestSettings.findUnique({ where: { id: settingsId, endpointId } }));
  const storedUrl = settings && ifReadable(() => decrypt(settings.url, settings.id));
  if (!settings || !storedUrl) return null;

  const { size } = found(await db().event.findUnique({ where: { id: eventId }, select: { size: true } }), 'event');
  const stored = found(
    await db().payload.findUnique({ where: { eventId }, select: { headers: true } }),
    'event',
  ).headers;
  // Built from no more of the event than its own page shows this tenant.
  const head = { ...decodeHead(stored), headers: shownHead(tenant, stored).headers };
  const attempted = { eventId, head, size, startedAt: startedAt.getTime() };
  const { url, headers } = rebuildRequest(attempted, storedUrl, settings.details as RequestDetails);

  const start = Buffer.from(await getEventBodyStart(tenant, eventId, 2 * SHOWN_BODY_BYTES));
  const { text, isCut } = readableStart({ headers: head.headers, body: start }, SHOWN_BODY_BYTES);
  return {
    method: 'POST',
    url: endpointUrlFor(tenant, url),
    headers,
    body: text,
    isBodyCut: isCut || start.length < size,
    wasSent: statusCode !== null || (BEFORE_SENDING.includes(error as FailureCause) ? false : null),
  };
}

/** One attempt of the delivery `id`, with the request that it made. */
export async function getAttempt(
  tenant: Tenant,
  id: string,
  input: z.input<typeof getAttemptInput> = {},
): Promise<AttemptDetail> {
  const { number } = parseInput(getAttemptInput, input);
  const key = deliveryKey(id);
  const where = { ...key, workspaceId: tenant.workspaceId };
  const { attemptCount } = found(await db().delivery.findFirst({ where, select: { attemptCount: true } }), 'delivery');
  const stored = found(await db().attempt.findFirst({ where: { ...key, number: number ?? attemptCount } }), 'attempt');
  const [shown] = await shownAnswers(tenant, [stored], () => key);
  // The schema drops the columns that are not for showing.
  return { ...attemptSchema.parse(shown as Attempt), request: await requestOf(tenant, stored) };
}
