import type { FailureCause } from '../destinations/failure-causes';
import { httpDestination } from '../destinations/http/destination';
import { UnreadableSecretError } from '../platform/crypto/encryption';
import { log } from '../platform/log';
import type { Claim } from '../queue/claim';
import { deliveryId } from '../queue/delivery-id';
import type { Outcome } from '../queue/outcome';
import type { RequestSettings } from '../queue/save-request-settings';
import { prepare } from './prepare';
import { requestSettingsOf } from './request-settings';

/** The cause to record when a request could not be built. */
export function causeOfThrow(error: unknown): FailureCause {
  return error instanceof UnreadableSecretError ? 'unreadable_secret' : 'internal_error';
}

/** The one function that makes attempts. `ending` rejects only for a passing fault of this process, which uses up no retry. */
export function attempt(claim: Claim, now: number): { sentWith?: RequestSettings; ending: Promise<Outcome> } {
  try {
    const event = prepare(claim, now);
    const request = httpDestination.transform(event, claim.endpoint);
    return { sentWith: requestSettingsOf(claim), ending: httpDestination.send(request) };
  } catch (error) {
    // This would recur, so it counts as a failed attempt: the user sees it, and it ends with the retry schedule.
    log().error({ error, deliveryId: deliveryId(claim) }, 'Could not build the request for an attempt');
    const outcome = { error: causeOfThrow(error), statusCode: null, errorDetail: null, response: null };
    return { ending: Promise.resolve(outcome) };
  }
}
