import { basicAuthorization, type BasicAuth } from '../egress/basic-auth';
import type { Headers } from '../payloads/message';
import { WITHHELD, withoutQueryValues } from '../tenancy/withhold';

/** A shorter value, such as a version's `2`, protects nothing, and hiding it would garble every answer. */
const MIN_LENGTH = 4;
/** Bounds the work of scrubbing, whatever the URL and headers hold. */
const MAX_PARTS = 16;

const isLongEnough = (value: string): boolean => value.length >= MIN_LENGTH;

/** The longest parts that look like a token rather than a word, since a receiver may repeat one by itself. */
function tokensAmong(parts: string[]): string[] {
  const tokens = parts.filter((part) => part.length >= 12 || (part.length >= 6 && /\d|.[A-Z]/.test(part)));
  return tokens.sort((a, b) => b.length - a.length).slice(0, MAX_PARTS);
}

/** Many receivers, such as Slack, take their password in the path or the query. */
export function secretsOfUrl(url: string): string[] {
  const { pathname, search } = new URL(url);
  const query = search.slice(1);
  const values = query.split('&', MAX_PARTS).map((pair) => pair.slice(pair.indexOf('=') + 1));
  const wholes = [pathname.replace(/\/$/, ''), query, ...values].filter(isLongEnough);
  return [...new Set([...wholes, ...tokensAmong(`${pathname}/${query}`.split(/[/&=:;]/))])];
}

/** As in orders, order-created or v2. */
const isWords = (segment: string): boolean =>
  segment.split(/[-_.]/).every((word) => /^(?:[A-Z]?[a-z]{0,15}|v?\d{1,2})$/.test(word));

/** A URL to show among past requests: without its query's values, nor the parts of its path that look like a token. */
export function withTokensHidden(url: string): string {
  const { origin, pathname, search } = new URL(url);
  const path = pathname.replace(/[^/]{6,}/g, (segment) => (isWords(segment) ? segment : WITHHELD));
  return withoutQueryValues(origin + path + search);
}

/** Each value, and the token in one such as `Bearer TOKEN` or `session=TOKEN`. */
export function secretsOfHeaders(headers: Headers): string[] {
  const values = Object.values(headers);
  const afterScheme = values.map((value) => value.replace(/^\w+ +/, ''));
  const tokens = tokensAmong(values.flatMap((value) => value.split(/[\s,;:="]/)));
  return [...new Set([...values, ...afterScheme, ...tokens].filter(isLongEnough))];
}

/** Some APIs take their key as the user name, with no password or a dummy one. */
export function secretsOfAuth(auth: BasicAuth | null | undefined): string[] {
  if (!auth) return [];
  const { username, password } = auth;
  const encoded = basicAuthorization(auth).slice('Basic '.length);
  return [encoded, `${username}:${password}`, password || username, ...tokensAmong([username])];
}
