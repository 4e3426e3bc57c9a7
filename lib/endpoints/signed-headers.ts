import type { Headers } from '../payloads/message';
import type { Database } from '../platform/db/database';
import { RequestError } from '../platform/errors';
import { providerOf } from '../providers/providers';
import { newStandardSecret } from '../providers/standard-signature';
import type { Tenant } from '../tenancy/tenant';
import { headerName, headerSpellings } from './custom-headers';
import type { EndpointRow } from './endpoint';

/** Refuses a custom header that would never be sent, because the signature of one of these sources replaces it. */
export async function refuseSignedHeaders(
  { workspaceId }: Tenant,
  { names, sourceIds, field }: { names: string[]; sourceIds: string[]; field: string },
  tx: Database,
): Promise<void> {
  if (names.length === 0 || sourceIds.length === 0) return;
  const where = { id: { in: sourceIds }, workspaceId, deletedAt: null };
  for (const source of await tx.source.findMany({ where, select: { name: true, provider: true, hmac: true } })) {
    const provider = providerOf(source);
    const sample = provider.sample({ id: 'sample', type: provider.sampleType, now: Date.now() });
    const signed = provider.sign(sample, newStandardSecret(), Date.now());
    const name = names.map(headerName).find((name) => Object.hasOwn(signed, name.toLowerCase()));
    if (name) throw new RequestError(422, 'header_signed', { field, name, source: source.name });
  }
}

/** The same for a change. Stored headers are checked against added sources only, so that they block no other edit. */
export function refuseNewSignedHeaders(
  tenant: Tenant,
  row: EndpointRow,
  { headers, sourceIds }: { headers?: Headers; sourceIds?: string[] },
  tx: Database,
): Promise<void> {
  const before = row.subscriptions.map(({ sourceId }) => sourceId);
  const after = sourceIds ?? before;
  const changed = headers
    ? { names: Object.keys(headers), sourceIds: after, field: 'headers' }
    : { names: headerSpellings(row), sourceIds: after.filter((id) => !before.includes(id)), field: 'sourceIds' };
  return refuseSignedHeaders(tenant, changed, tx);
}
