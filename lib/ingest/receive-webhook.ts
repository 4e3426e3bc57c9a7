import type { Readable } from 'node:stream';
import { answerOf, type Answer } from '../platform/answer';
import { isRefusal, Refusal } from '../platform/errors';
import { log } from '../platform/log';
import { processWide } from '../platform/process-wide';
import { readBody } from '../platform/read-body';
import { settings } from '../platform/settings';
import { TokenBuckets } from '../platform/token-buckets';
import type { Headers } from '../providers/provider';
import { providerNamed } from '../providers/providers';
import { forgetRoute, routeOfToken, type Route } from '../sources/route';
import { acceptEvent } from './accept-event';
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

async function judge(route: Route, headers: Headers, body: Buffer | { size: number }): Promise<Answer | 'outdated'> {
  const receivedAt = Date.now();
  if (!Buffer.isBuffer(body)) {
    const kept = await keepRejection({ route, reason: 'body_too_large', headers, size: body.size, receivedAt });
    if (kept === 'outdated') return kept;
    throw new Refusal(413, 'body_too_large', { limit: settings().RELEVO_MAX_BODY_BYTES });
  }

  const message = { headers, body };
  const verdict = verify(route, message, receivedAt);
  if (verdict !== 'valid') {
    const kept = await keepRejection({ route, reason: verdict, headers, body, size: body.length, receivedAt });
    if (kept === 'outdated') return kept;
    throw new Refusal(401, 'invalid_signature', { verdict });
  }

  // Only after the signature, so that junk cannot use up the allowance.
  const limit = settings().RELEVO_INGEST_RATE;
  if (!rates().take(route.workspaceId, limit, receivedAt)) throw new Refusal(429, 'rate_limited', { limit });

  const facts = providerNamed(route.provider).read(message, route);
  const accepted = await acceptEvent(newEvent(route, message, facts, receivedAt));
  if (accepted === 'outdated') return accepted;
  if (accepted.holdReason) throw new Refusal(400, accepted.holdReason);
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
      limit: settings().RELEVO_MAX_BODY_BYTES,
      hasMemoryFor: (size) => memory!.growTo(size),
    });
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
