import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Headers } from '../../payloads/message';
import { HOUR } from '../../platform/duration';
import { RequestError } from '../../platform/errors';

/** Lists the sources that an event has passed, in this installation or another, as opaque marks. */
const VIA = 'relevo-via';
/** Names the first event of a chain, from its second source on. Before that, `webhook-id` does. */
const ORIGIN = 'relevo-origin';
const MAX_SOURCES_PASSED = 4;
/** Among 100 sources that all lead to each other, an event has a million ways through four. */
const MAX_WAYS_TO_A_SOURCE = 4;
const LOOP_DETECTED = 508;

/** Made from the relay URL's token, so that a loop is refused without the database. The token cannot be had from it. */
const marks = new LRUCache<string, string>({
  max: 1000,
  memoMethod: (token) => hash('sha256', `via ${token}`, 'base64url').slice(0, 16),
});
export const markOf = (token: string): string => marks.memo(token);

/** By source and first event, the ways by which that has come to this instance. */
const ways = new LRUCache<string, Set<string>>({ max: 20_000, ttl: HOUR, memoMethod: () => new Set() });

/** The headers for a delivery from the source with this mark, given those that the event arrived with. */
export function viaHeaders(mark: string, received: Headers): Headers {
  if (!received[VIA]) return { 'Relevo-Via': mark };
  const origin = received[ORIGIN] ?? received['webhook-id'];
  return { 'Relevo-Via': `${received[VIA]}, ${mark}`, ...(origin && { 'Relevo-Origin': origin }) };
}

type Received = Record<string, string | string[] | undefined>;

/** A retry comes the same way, and from the same event, as the attempt before it. */
function isOneWayTooMany(token: string, received: Received): boolean {
  if (!received[ORIGIN]) return false;
  const known = ways.memo(hash('sha256', `${token} ${received[ORIGIN]}`));
  const way = hash('sha256', `${received[VIA]} ${received['webhook-id']}`);
  if (known.size < MAX_WAYS_TO_A_SOURCE) known.add(way);
  return !known.has(way);
}

/** At the relay URL: refuses a request that has passed it before, has passed too many others, or has multiplied on its way. */
export function refuseLoop(token: string, received: Received): void {
  if (!received[VIA]) return;
  const passed = String(received[VIA]).split(/[\s,]+/, MAX_SOURCES_PASSED);
  if (passed.length === MAX_SOURCES_PASSED || passed.includes(markOf(token)) || isOneWayTooMany(token, received))
    throw new RequestError(LOOP_DETECTED, 'relay_loop', { limit: MAX_SOURCES_PASSED, ways: MAX_WAYS_TO_A_SOURCE });
}

/** The status alone is not enough: shared hosts answer 508 when a site is over its resource limit, which passes. */
export function isLoopAnswer(statusCode: number, body: string): boolean {
  return statusCode === LOOP_DETECTED && body.includes('"code":"relay_loop"');
}
