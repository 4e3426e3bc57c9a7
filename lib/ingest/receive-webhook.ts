import type { Readable } from 'node:stream';
import { answerOf, type Answer } from '../platform/answer';
import { isRefusal, Refusal } from '../platform/errors';
import { log } from '../platform/log';
import { processWide } from '../platform/process-wide';
import { readBody } from '../platform/read-body';
import { settings } from '../platform/settings';
import { TokenBuckets } from '../platform/token-buckets';
import type { Handshake, Headers, Message } from '../providers/provider';
import { providerOf } from '../providers/providers';
import { forgetRoute, isCurrent, routeOfToken, type Route } from '../sources/route';
import { acceptEvent } from './accept-event';
import { bodyLimitOf } from './body-limit';
import { keepRejection } from './keep-rejection';
import { MemoryClaim } from './memory-budget';
import { newEvent } from './new-event';
import { verify } from './verify';

export type IncomingWebhook = {
  method: string;
  token: string;
  /** With names in lower case. */
  headers: Record<string, string | string[] | undefined>;
  body: Readable;
};

const CREDENTIALS = new Set(['authorization', 'proxy-authorization', 'cookie', 'set-cookie']);

const rates = processWide('ingestRates', () => new TokenBuckets());

function withoutCredentials(given: IncomingWebhook['headers']): Headers {
  const headers: Headers = {};
  for (const name in given) if (!CREDENTIALS.has(name)) headers[name] = String(given[name]);
  return headers;
}

async function knownRoute(token: string): Promise<Route> {
  const route = await routeOfToken(token);
  if (!route) throw new Refusal(404, 'unknown_source');
  return route;
}

/** Nothing is stored either way. A source that still awaits its secret takes the relay URL as proof enough. */
async function shakeHands(
  route: Route,
  message: Message,
  { isSigned, reply }: Handshake,
): Promise<Answer | 'outdated'> {
  if (!(await isCurrent(route))) return 'outdated';
  const verdict = isSigned && !route.awaitsSecret ? verify(route, message, Date.now()) : 'valid';
  if (verdict !== 'valid') throw new Refusal(401, 'invalid_signature', { verdict });
  return { status: 200, body: reply };
}

async function judge(route: Route, headers: Headers, body: Buffer | { size: number }): Promise<Answer | 'outdated'> {
  const receivedAt = Date.now();
  const provider = providerOf(route);
  if (!Buffer.isBuffer(body)) {
    const kept = await keepRejection({ route, reason: 'body_too_large', headers, size: body.size, receivedAt });
    if (kept === 'outdated') return kept;
    throw new Refusal(413, 'body_too_large', { limit: bodyLimitOf(provider) });
  }

  const message = { headers, body };
  const handshake = provider.handshake?.(message);
  if (handshake) return shakeHands(route, message, handshake);

  const verdict = verify(route, message, receivedAt);
  if (verdict !== 'valid') {
    const kept = await keepRejection({ route, reason: verdict, headers, body, size: body.length, receivedAt });
    if (kept === 'outdated') return kept;
    throw new Refusal(401, 'invalid_signature', { verdict });
  }

  // Only after the signature, so that junk cannot use up the allowance.
  const limit = settings().RELEVO_INGEST_RATE;
  if (!rates().take(route.workspaceId, limit, receivedAt)) throw new Refusal(429, 'rate_limited', { limit });

  const facts = provider.read(message, route);
  const accepted = await acceptEvent(newEvent(route, message, facts, receivedAt));
  if (accepted === 'outdated') return accepted;
  if (accepted.holdReason) throw new Refusal(400, accepted.holdReason);
  if (provider.needsEmptyAnswer?.(message)) return { status: 200, headers: { 'relevo-event-id': accepted.id } };
  return { status: 200, body: accepted.isDuplicate ? { id: accepted.id, duplicate: true } : { id: accepted.id } };
}

/** The relay URL, for both of its mounts. Never rejects: a fault gives 503, and the provider tries again. */
export async function receiveWebhook(request: IncomingWebhook): Promise<Answer> {
  let memory: MemoryClaim | undefined;
  try {
    if (request.method !== 'POST') {
      return { ...answerOf(new Refusal(405, 'method_not_allowed', { methods: 'POST' })), headers: { allow: 'POST' } };
    }
    let route = await knownRoute(request.token);
    memory = new MemoryClaim(route.workspaceId);
    const headers = withoutCredentials(request.headers);
    const body = await readBody(request.body, {
      declaredSize: Number(headers['content-length'] ?? 0),
      limit: bodyLimitOf(providerOf(route)),
      hasMemoryFor: (size, refuse) => memory!.growTo(size, refuse),
    });
    memory.keep();
    for (;;) {
      const answer = await judge(route, headers, body);
      if (answer !== 'outdated') return answer;
      forgetRoute(route);
      route = await knownRoute(request.token);
    }
  } catch (error) {
    if (isRefusal(error)) return answerOf(error);
    log().error({ error }, 'Could not take in a webhook');
    return answerOf(new Refusal(503, 'unavailable'));
  } finally {
    memory?.release();
  }
}
