import type { PreparedEvent } from '../destinations/destination';
import { markOf, viaHeaders } from '../destinations/http/loops';
import type { Head, Headers } from '../payloads/message';
import { validSecrets } from '../platform/crypto/rotating-secret';
import { spellingsOf, type Provider } from '../providers/provider';
import { providerOf } from '../providers/providers';
import { standardHeaders } from '../providers/standard-signature';
import type { Claim } from '../queue/claim';
import { signAgain } from '../sources/sign-again';
import { CREDENTIAL_HEADER } from '../tenancy/withhold';

/** Without an endpoint, only the provider's scheme signs. */
type Outgoing = Pick<Claim, 'eventId' | 'message' | 'source'> & Partial<Pick<Claim, 'endpoint'>>;

/** For when the sender's spelling is not known, as behind HTTP/2. */
const USUAL_SPELLINGS = spellingsOf('Content-Type', 'Content-Encoding', 'User-Agent');
/** A digest within a signature header, as in `t=1700000000,v1=DIGEST`. */
const DIGEST = /[\w+/-]{20,}=*/g;

export function spelled(name: string, ...choices: Head['spellings'][]): string {
  for (const spellings of choices) if (spellings && Object.hasOwn(spellings, name)) return spellings[name]!;
  return name;
}

/** The credentials among the headers that are passed on, and the digests among those that sign. */
function secretsIn(passedOn: Headers, signed: Headers): string[] {
  const secrets: string[] = [];
  for (const name in passedOn) if (CREDENTIAL_HEADER.test(name.toLowerCase())) secrets.push(passedOn[name]!);
  for (const name in signed) if (!name.endsWith('-id')) secrets.push(...(signed[name]!.match(DIGEST) ?? []));
  return secrets;
}

/** Of an event's headers, only the provider's own and those that describe the body are passed on. */
export function passedOnHeaders(provider: Provider, head: Head): Headers {
  const headers: Headers = {};
  for (const name in head.headers) {
    const isPassedOn = name === 'content-type' || name === 'content-encoding' || provider.ownHeaders.test(name);
    if (isPassedOn) headers[spelled(name, head.spellings, provider.spellings, USUAL_SPELLINGS)] = head.headers[name]!;
  }
  return headers;
}

export function ownHeadersOf(provider: Provider, head: Head, signed: Headers, via: Headers): Headers {
  const headers: Headers = {};
  // The provider's spelling first, since a proxy in front of Relevo may have changed the sender's.
  for (const name in signed) headers[spelled(name, provider.spellings, head.spellings)] = signed[name]!;
  return Object.assign(headers, via);
}

/** Signs an event as of `now`. Whatever this puts in a request, `rebuild-request.ts` must put there too. */
export function prepare({ eventId, message, source, endpoint }: Outgoing, now: number): PreparedEvent {
  const provider = providerOf(source);
  const headers = passedOnHeaders(provider, message);
  const endpointSecrets = endpoint && validSecrets(endpoint, now);
  const signed = Object.assign(
    endpointSecrets ? standardHeaders(eventId, message.body, endpointSecrets, now) : { 'webhook-id': eventId },
    signAgain(source, message, now, endpointSecrets),
  );
  const ownHeaders = ownHeadersOf(provider, message, signed, viaHeaders(markOf(source.token), message.headers));
  const secrets = (): string[] => validSecrets(source, now).concat(endpointSecrets ?? [], secretsIn(headers, signed));
  return { headers, ownHeaders, path: message.path, body: message.body, secrets };
}
