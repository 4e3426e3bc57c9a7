import type { Headers } from '../payloads/message';
import { hasRole } from './roles';
import type { Tenant } from './tenant';

export const WITHHELD = '***';
/** The form of a relay URL's token, also after an escaped slash. */
const TOKEN = /(?<=^|[^0-9a-f]|%2f)[0-9a-f]{48}(?![0-9a-f])/g;

/** Names such as X-Api-Key and X-Gitlab-Token. A sender's own credentials, or those of an endpoint that leads here. */
export const CREDENTIAL_HEADER =
  /(api|access|auth|functions|subscription)[-_]?key|(^|[-_])(auth|jwt)($|[-_])|authorization|token|secret|password/;

/** A viewer gets no credentials, nor the relay URL, which a proxy may copy into a header such as X-Original-URI. */
export function headersFor(tenant: Tenant, headers: Headers): Headers {
  if (hasRole(tenant, 'member')) return headers;
  const shown = (name: string, value: string): string =>
    CREDENTIAL_HEADER.test(name) ? WITHHELD : value.replace(TOKEN, WITHHELD);
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, shown(name, value)]));
}

/** A parameter without `=` may itself be the secret, so all of it is hidden. */
export function withoutQueryValues(text: string): string {
  const start = text.indexOf('?') + 1;
  if (start === 0) return text;
  const names = text.slice(start).split('&');
  return text.slice(0, start) + names.map((pair) => `${/^[^=]*=(?=[^=])/.exec(pair)?.[0] ?? ''}***`).join('&');
}

/** `url` may be relative. */
export function withoutPath(url: string): string {
  const parsed = URL.parse(url);
  if (!parsed?.host) return WITHHELD;
  const { origin, pathname, search, hash } = parsed;
  return pathname + search + hash === '/' ? `${origin}/` : `${origin}/${WITHHELD}`;
}

/** Many receivers take their password in the path or the query, so a viewer gets only the host. */
export function endpointUrlFor(tenant: Tenant, url: string): string {
  return hasRole(tenant, 'member') ? url : withoutPath(url);
}
