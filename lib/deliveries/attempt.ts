import { post, type Outcome } from '../egress/post';
import { settings } from '../platform/settings';
import { isLongEnough, type Claim } from './claim';
import type { AttemptKind, DeliveryKey } from './delivery';
import { outgoingHeaders } from './outgoing-headers';
import { afterAttempt, type Progress } from './retry-policy';

export type AttemptResult = DeliveryKey & {
  claim: string;
  kind: AttemptKind;
  startedAt: number;
  durationMs: number;
  outcome: Outcome;
  progress: Progress;
};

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
