import { viaHeaders } from '../destinations/http/loops';
import { httpRequest, httpTarget } from '../destinations/http/request';
import type { Head, Headers } from '../payloads/message';
import type { Provider } from '../providers/provider';
import { providerOf } from '../providers/providers';
import { newStandardSecret, standardHeaders } from '../providers/standard-signature';
import { CREDENTIAL_HEADER, WITHHELD } from '../tenancy/withhold';
import { ownHeadersOf, passedOnHeaders } from './prepare';
import type { RequestDetails } from './request-settings';

const NO_BODY = Buffer.alloc(0);

type Attempted = { eventId: string; head: Head; size: number; startedAt: number };

/** The headers that sign. Whatever comes out differently under two secrets depends on the secret, and is hidden. */
function signedHeaders(provider: Provider, { eventId, head, startedAt }: Attempted): Headers {
  const signWith = (secret: string): Headers => ({
    ...standardHeaders(eventId, NO_BODY, [secret], startedAt),
    ...provider.sign({ ...head, body: NO_BODY }, secret, startedAt),
  });
  const [headers, others] = [signWith(newStandardSecret()), signWith(newStandardSecret())];
  for (const name in headers) if (headers[name] !== others[name]) headers[name] = WITHHELD;
  return headers;
}

/** The address and headers of a past attempt, put together by the code that sent it, but without any secret. */
export function rebuildRequest(
  attempted: Attempted,
  url: string,
  details: RequestDetails,
): { url: string; headers: Headers } {
  const { head, size } = attempted;
  const provider = providerOf(details);
  const passedOn = passedOnHeaders(provider, head);
  for (const name in passedOn) if (CREDENTIAL_HEADER.test(name.toLowerCase())) passedOn[name] = WITHHELD;
  const custom = Object.fromEntries(details.headerNames.map((name) => [name, WITHHELD]));
  if (details.hasAuth) custom.Authorization = `Basic ${WITHHELD}`;

  const signed = signedHeaders(provider, attempted);
  const ownHeaders = ownHeadersOf(provider, head, signed, viaHeaders(details.mark, head.headers));
  const { origin, path, headers } = httpRequest(
    { headers: passedOn, ownHeaders, path: head.path, body: NO_BODY, secrets: () => [] },
    httpTarget({ url, headers: custom, forwardPath: details.forwardPath }),
  );
  // The client writes these three itself.
  const all = { Host: new URL(origin).host, Connection: 'keep-alive', ...headers, 'Content-Length': String(size) };
  return { url: origin + path, headers: all };
}
