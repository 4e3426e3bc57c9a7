import { z } from 'zod';
import { db } from '../platform/database';
import { decrypt } from '../platform/encryption';
import { parseInput } from '../platform/input';
import { newestFirst, pageInput, toPage, type Page } from '../platform/paging';
import type { Tenant } from '../tenancy/tenant';
import { findSourceRow, toSource, type Source } from './source';

export const listSourcesInput = z.strictObject(pageInput);

export async function listSources(
  { workspaceId }: Tenant,
  input: z.input<typeof listSourcesInput> = {},
): Promise<Page<Source>> {
  const page = parseInput(listSourcesInput, input);
  const rows = await db().source.findMany(newestFirst({ workspaceId, deletedAt: null }, page));
  return toPage(rows.map(toSource), page.limit);
}

export async function getSource(tenant: Tenant, id: string): Promise<Source> {
  return toSource(await findSourceRow(tenant, id, db()));
}

export async function revealSourceSecret(tenant: Tenant, id: string): Promise<{ secret: string }> {
  return { secret: decrypt((await findSourceRow(tenant, id, db())).secret, id) };
}
