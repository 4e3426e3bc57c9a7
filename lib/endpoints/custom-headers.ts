import { z } from 'zod';
import { CONNECTION_HEADERS } from '../platform/http/connection-headers';
import { decrypt, encrypt, ifReadable } from '../platform/crypto/encryption';
import { RequestError } from '../platform/errors';
import type { Headers } from '../payloads/message';

const MOST_HEADERS = 20;
const NAME = /^[!#$%&'*+.^_`|~0-9a-z-]{1,100}$/i;
const VALUE = /^[\t\x20-\x7e]{1,4000}$/;
const OWN_HEADERS = /^(content-(type|encoding)|webhook-.*|relevo-(via|origin))$/;

/** People paste a name with the colon that follows it. */
export const headerName = (given: string): string => given.trim().replace(/\s*:$/, '');

export const customHeadersSchema = z
  .record(z.string(), z.string())
  .describe('Sent with every attempt, with names as typed, and stored encrypted. Replaces all that were set.');

export function sealHeaders(given: Headers, endpointId: string): string | null {
  const field = 'headers';
  const headers = new Map<string, [string, string]>();
  for (const [typed, value] of Object.entries(given)) {
    const name = headerName(typed);
    if (headers.has(name.toLowerCase()))
      throw new RequestError(422, 'header_repeated', { field, name: name.slice(0, 100) });
    headers.set(name.toLowerCase(), [name, value.trim()]);
  }
  if (headers.size > MOST_HEADERS)
    throw new RequestError(422, 'too_big', { field, kind: 'array', limit: MOST_HEADERS });
  for (const [name, [spelling, value]] of headers) {
    if (CONNECTION_HEADERS.test(name) || OWN_HEADERS.test(name))
      throw new RequestError(422, 'header_reserved', { field, name });
    if (!NAME.test(spelling) || name === '__proto__' || !VALUE.test(value))
      throw new RequestError(422, 'header_invalid', { field, name: name.slice(0, 100) });
  }
  return headers.size > 0 ? encrypt(JSON.stringify(Object.fromEntries(headers.values())), endpointId) : null;
}

/** With the names as they were typed. */
export function openHeaders({ id, headers }: { id: string; headers: string | null }): Headers {
  return headers ? (JSON.parse(decrypt(headers, id)) as Headers) : {};
}

/** None if no key opens them, so that the endpoint can still be shown and its headers replaced. */
export function headerSpellings(row: { id: string; headers: string | null }): string[] {
  return Object.keys(ifReadable(() => openHeaders(row)) ?? {});
}
