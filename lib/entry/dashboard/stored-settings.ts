import { openHeaders } from '../../endpoints/custom-headers';
import { findEndpointRow, toEndpoint, type Endpoint } from '../../endpoints/endpoint';
import { ifReadable } from '../../platform/crypto/encryption';
import { versionOf, type SecretVersion } from '../../platform/crypto/secret-version';
import { db, type Database } from '../../platform/db/database';
import { findSourceRow, toSource } from '../../sources/source';
import type { Tenant } from '../../tenancy/tenant';
import type { FormValues } from './form-changes';
import { sourceFormValues } from './source-form';

// What the forms of sources and endpoints edit. Their pages and their actions both read it here, so the two agree.

export type EndpointSettings = Omit<Endpoint, 'auth'> & {
  auth: SecretVersion | null;
  secret: SecretVersion;
  /** By the name as it is sent. */
  headers: Map<string, SecretVersion>;
};

export async function readEndpointSettings(
  tenant: Tenant,
  id: string,
  database: Database = db(),
): Promise<EndpointSettings> {
  const row = await findEndpointRow(tenant, id, database);
  const headers = Object.entries(ifReadable(() => openHeaders(row)) ?? {});
  return {
    ...toEndpoint(tenant, row),
    auth: row.auth ? versionOf(row.auth, id) : null,
    secret: versionOf(row.secret, id),
    headers: new Map(headers.map(([name, value]) => [name, versionOf(`${name}: ${value}`, id)])),
  };
}

export async function readSourceSettings(
  tenant: Tenant,
  id: string,
  database: Database = db(),
): Promise<FormValues & { secret: SecretVersion }> {
  const row = await findSourceRow(tenant, id, database);
  return { ...sourceFormValues(toSource(tenant, row)), secret: versionOf(row.secret, id) };
}
