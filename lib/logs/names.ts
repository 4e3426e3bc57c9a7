import { shownUrl } from '../endpoints/sealed-url';
import { db } from '../platform/db/database';
import type { Tenant } from '../tenancy/tenant';

/** What these sources and endpoints are called, by id. A deleted one keeps its name while the log refers to it. */
export async function namesOf(tenant: Tenant, ids: string[]): Promise<Map<string, string>> {
  const where = { id: { in: [...new Set(ids)] }, workspaceId: tenant.workspaceId };
  const select = { id: true, name: true };
  const sources = await db().source.findMany({ where, select });
  const endpoints = await db().endpoint.findMany({ where, select: { ...select, url: true, sealedUrl: true } });
  return new Map([
    ...sources.map(({ id, name }) => [id, name] as const),
    ...endpoints.map((endpoint) => [endpoint.id, endpoint.name ?? shownUrl(tenant, endpoint)] as const),
  ]);
}
