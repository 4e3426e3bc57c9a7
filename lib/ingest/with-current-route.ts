import { found } from '../platform/errors';
import { loadRoute, type Route } from '../sources/route';
import type { Tenant } from '../tenancy/tenant';

/** Runs `work` with the source's route, and again if the source changed meanwhile. */
export async function withCurrentRoute<Result>(
  { workspaceId }: Tenant,
  id: string,
  work: (route: Route) => Promise<Result | 'outdated'>,
): Promise<Result> {
  for (;;) {
    const result = await work(found(await loadRoute({ id, workspaceId }), 'source'));
    if (result !== 'outdated') return result;
  }
}
