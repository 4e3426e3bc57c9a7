import { currentTenant } from '../session/current-viewer';
import { translateError } from '../../i18n/translate-error';
import { isRequestError } from '../../platform/errors';
import type { Page } from '../../platform/paging';
import type { Tenant } from '../../tenancy/tenant';
import type { Query } from './query';

export type List<Item> = Page<Item> & { problem?: string; searchedBackTo?: Date | null; foundAhead?: number };

/** One page of a list. A filter that was mistyped in the address gives an empty page that names it. */
export async function loadList<Item>(
  list: (tenant: Tenant, query: Query) => Promise<Page<Item>>,
  query: Query,
): Promise<List<Item>> {
  const tenant = await currentTenant();
  try {
    return await list(tenant, query);
  } catch (error) {
    if (!isRequestError(error)) throw error;
    return { data: [], nextCursor: null, problem: await translateError(error) };
  }
}
