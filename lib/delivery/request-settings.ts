// An attempt stores only the id of its settings. With those, the event and the attempt's time give the whole request again.
import { hash } from 'node:crypto';
import { markOf } from '../destinations/http/loops';
import { headerSpellings } from '../endpoints/custom-headers';
import { openUrl } from '../endpoints/sealed-url';
import { withTokensHidden } from '../endpoints/secrets';
import { encrypt } from '../platform/crypto/encryption';
import type { Row } from '../platform/db/database';
import type { ProviderChoice } from '../providers/providers';
import type { Sendable } from '../queue/claim';
import type { RequestSettings } from '../queue/save-request-settings';

/** 72 bits, which every attempt stores. */
const ID_LENGTH = 12;

/** All of a source and an endpoint that shapes a request, besides the URL. None of it is secret. */
export type RequestDetails = ProviderChoice & {
  /** The source's, in Relevo-Via. */
  mark: string;
  headerNames: string[];
  hasAuth: boolean;
  forwardPath: boolean;
};

/** Claims share a source's and an endpoint's row until it changes. */
const known = new WeakMap<Row.Endpoint, WeakMap<Row.Source, RequestSettings>>();

function settingsOf(source: Row.Source, endpoint: Row.Endpoint): RequestSettings {
  const details: RequestDetails = {
    provider: source.provider,
    hmac: source.hmac,
    mark: markOf(source.token),
    headerNames: headerSpellings(endpoint),
    hasAuth: endpoint.auth !== null,
    forwardPath: endpoint.forwardPath,
  };
  // From the content, so that instances agree without asking. The URL goes in as stored, or a guess at it could be tested.
  const content = JSON.stringify([endpoint.id, endpoint.sealedUrl ?? endpoint.url, details]);
  const id = hash('sha256', content, 'base64url').slice(0, ID_LENGTH);
  return { id, endpointId: endpoint.id, url: encrypt(withTokensHidden(openUrl(endpoint)), id), details };
}

export function requestSettingsOf({ source, endpoint }: Sendable): RequestSettings {
  let bySource = known.get(endpoint);
  if (!bySource) known.set(endpoint, (bySource = new WeakMap()));
  let settings = bySource.get(source);
  if (!settings) bySource.set(source, (settings = settingsOf(source, endpoint)));
  return settings;
}
