import { post, type Outcome } from '../egress/post';
import { openHeaders } from '../endpoints/custom-headers';
import { decrypt } from '../platform/encryption';
import { validSecrets } from '../platform/rotating-secret';
import { settings } from '../platform/settings';
import type { Headers } from '../providers/provider';
import { providerOf } from '../providers/providers';
import { standardHeaders } from '../providers/standard-signature';
import { isLongEnough, type Claim } from './claim';
import type { AttemptKind, DeliveryKey } from './delivery';
import { afterAttempt, type Progress } from './retry-policy';

export type AttemptResult = DeliveryKey & {
  claim: string;
  kind: AttemptKind;
  startedAt: number;
  durationMs: number;
  outcome: Outcome;
  progress: Progress;
};

/** Only what describes the body and the provider's own headers are passed on. */
export function outgoingHeaders(
  { eventId, message, source, endpoint }: Pick<Claim, 'eventId' | 'message' | 'source' | 'endpoint'>,
  now: number,
): Headers {
  const provider = providerOf(source);
  const headers: Headers = { 'user-agent': 'Relevo' };
  for (const name in message.headers) {
    const isPassedOn = name === 'content-type' || name === 'content-encoding' || provider.ownHeaders.test(name);
    if (isPassedOn) headers[name] = message.headers[name]!;
  }
  const endpointSecrets = validSecrets(endpoint, now);
  return Object.assign(
    headers,
    endpoint.headers && openHeaders(endpoint),
    standardHeaders(eventId, message.body, endpointSecrets, now),
    provider.sign(message, decrypt(source.secret, source.id), now, endpointSecrets),
  );
}

/** The one function that makes attempts. It rejects only for a fault of our own, which then uses up no retry. */
export async function attempt(claim: Claim): Promise<AttemptResult> {
  const { eventId, endpointId, kind, lease } = claim;
  const startedAt = Date.now();
  if (!isLongEnough(lease, startedAt)) throw new Error('The lease ran low before the attempt could begin.');

  const outcome = await post(claim.endpoint.url, outgoingHeaders(claim, startedAt), claim.message.body);
  const endedAt = Date.now();
  const { statusCode, error, retryAfter } = outcome;
  const finished = { statusCode, error, retryAfter, kind, endedAt };
  const progress = afterAttempt(claim.progress, finished, settings().RELEVO_RETRY_SCHEDULE);
  return {
    eventId,
    endpointId,
    claim: lease.token,
    kind,
    startedAt,
    durationMs: endedAt - startedAt,
    outcome,
    progress,
  };
}
