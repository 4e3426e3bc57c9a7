import type { Database } from '../platform/db/database';

const ID_END = 6;

/**
 * An endpoint without a name goes by its host, since the rest of a URL may hold a token. Where another would then look
 * the same, the end of the id tells them apart.
 */
export async function distinctEndpointName(
  workspaceId: string,
  id: string,
  name: string,
  tx: Database,
): Promise<string> {
  const others = await tx.endpoint.findMany({
    where: { workspaceId, deletedAt: null, id: { not: id } },
    select: { name: true, url: true },
  });
  const isShared = others.some((other) => (other.name ?? new URL(other.url).host) === name);
  return isShared ? `${name} (ep_…${id.slice(-ID_END)})` : name;
}
