import { isLongEnough, type Claim } from '../queue/claim';
import type { AttemptResult } from '../queue/record-attempts';
import { attempt } from './attempt';

/** Makes the claim's attempt, if its lease still leaves time for that. */
export async function runClaim(claim: Claim): Promise<AttemptResult> {
  const { eventId, endpointId, workspaceId, lease, kind, state } = claim;
  const startedAt = Date.now();
  if (!isLongEnough(lease, startedAt)) throw new Error('The lease ran low before the attempt could begin.');
  const { sentWith, ending } = attempt(claim, startedAt);
  const outcome = await ending;
  return { eventId, endpointId, workspaceId, lease, kind, state, startedAt, endedAt: Date.now(), outcome, sentWith };
}
