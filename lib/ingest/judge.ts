import type { Message } from '../payloads/message';
import { RequestError } from '../platform/errors';
import type { Answer } from '../platform/http/answer';
import { giveWay, LARGE_BODY_BYTES } from '../platform/large-bodies';
import { settings } from '../platform/settings';
import { TokenBuckets } from '../platform/token-buckets';
import type { Handshake } from '../providers/provider';
import { providerOf } from '../providers/providers';
import { keepRejection } from '../rejections/keep-rejection';
import { withinRoutingBudget } from '../routing/routing-budget';
import { forgetRoute, isCurrent, routeOfToken, type Route } from '../sources/route';
import { acceptEvent } from './accept-event';
import type { Arrival } from './arrival';
import { bodyLimitOf } from './body-limit';
import { keepIfNeverRetried } from './keep-if-never-retried';
import { inLargeBodyTurn } from './large-body-turns';
import { newEvent, type NewEvent } from './new-event';
import type { Trace } from './report-answer';
import { verify } from './verify';

const rates = new TokenBuckets();

export async function knownRoute(token: string): Promise<Route> {
  const route = await routeOfToken(token);
  if (!route) throw new RequestError(404, 'unknown_source');
  return route;
}

/** Call it only after the signature, so that junk cannot use up the allowance. */
export function applyRateLimit(route: Route, arrival: Arrival): void {
  if (arrival.isAdmitted) return;
  const limit = route.workspace.ingestRate ?? settings().RELEVO_INGEST_RATE;
  if (!rates.take(route.workspaceId, limit)) throw new RequestError(429, 'rate_limited', { limit });
  arrival.isAdmitted = true;
}

export function eventOf(route: Route, message: Message, { receivedAt, key, eventId }: Arrival): NewEvent {
  const event = newEvent(route, message, providerOf(route).read(message, route), receivedAt, key);
  if (eventId) event.id = eventId;
  return event;
}

/** Nothing is stored either way. A source that still awaits its secret takes the relay URL as proof enough. */
async function shakeHands(
  route: Route,
  message: Message,
  { isSigned, reply }: Handshake,
): Promise<Answer | 'outdated'> {
  if (!(await isCurrent(route))) return 'outdated';
  const verdict = isSigned && !route.awaitsSecret ? await verify(route, message, Date.now()) : 'valid';
  if (verdict !== 'valid') throw new RequestError(401, 'invalid_signature', { verdict });
  return { status: 200, body: reply };
}

/** Stores a request as an event or a rejection. `outdated`: the source changed since its route was read. */
export async function judge(route: Route, arrival: Arrival, trace: Trace): Promise<Answer | 'outdated'> {
  const { head, body, receivedAt } = arrival;
  const provider = providerOf(route);
  if (!Buffer.isBuffer(body)) {
    const kept = await keepRejection({ route, reason: 'body_too_large', ...head, size: body.size, receivedAt });
    if (kept === 'outdated') return kept;
    throw new RequestError(413, 'body_too_large', { limit: bodyLimitOf(provider) });
  }

  // A field that is added after a spread would give each message a hidden class of its own, and slow all that reads it.
  const message = { body, ...head };
  const handshake = provider.handshake?.(message);
  if (handshake) return shakeHands(route, message, handshake);

  const verdict = await verify(route, message, receivedAt);
  if (body.length > LARGE_BODY_BYTES) await giveWay(body.length);
  if (verdict !== 'valid') {
    const kept = await keepRejection({ route, reason: verdict, ...message, size: body.length, receivedAt });
    if (kept === 'outdated') return kept;
    throw new RequestError(401, 'invalid_signature', { verdict });
  }

  applyRateLimit(route, arrival);
  const event = await withinRoutingBudget(route.workspaceId, () => eventOf(route, message, arrival));
  const accepted = await acceptEvent(event);
  if (accepted === 'outdated') return accepted;
  trace.eventId = accepted.id;
  trace.isDuplicate = accepted.isDuplicate;
  if (accepted.holdReason) throw new RequestError(400, accepted.holdReason);
  if (provider.needsEmptyAnswer?.(message)) return { status: 200, headers: { 'relevo-event-id': accepted.id } };
  return { status: 200, body: accepted.isDuplicate ? { id: accepted.id, duplicate: true } : { id: accepted.id } };
}

async function judgeUntilCurrent(cached: Route, arrival: Arrival, trace: Trace): Promise<Answer> {
  for (let route = cached; ; route = await knownRoute(arrival.token)) {
    let answer: Answer | 'outdated';
    try {
      answer = await judge(route, arrival, trace);
    } catch (error) {
      answer = await keepIfNeverRetried(error, route, arrival, trace);
    }
    if (answer !== 'outdated') return answer;
    forgetRoute(route);
  }
}

export function judgeByCurrentRoute(cached: Route, arrival: Arrival, trace: Trace): Promise<Answer> {
  const { body } = arrival;
  return Buffer.isBuffer(body) && body.length > LARGE_BODY_BYTES
    ? inLargeBodyTurn(cached.workspaceId, body.length, () => judgeUntilCurrent(cached, arrival, trace))
    : judgeUntilCurrent(cached, arrival, trace);
}
