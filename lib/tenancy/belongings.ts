import { db, type Database } from '../platform/db/database';
import type { Tenant } from './tenant';

/** The names of what ends with a membership. */
export type Belongings = { keys: string[]; channels: string[] };

/** By the member's id. Give `userId` to read only theirs. */
export async function belongingsOf(
  { workspaceId }: Tenant,
  userId?: string,
  database: Database = db(),
): Promise<Record<string, Belongings>> {
  const orderBy = { id: 'asc' } as const;
  const members = await database.membership.findMany({
    where: { workspaceId, userId },
    include: { apiKeys: { orderBy }, alertChannels: { orderBy } },
  });
  return Object.fromEntries(
    members.map(({ userId, apiKeys, alertChannels }) => [
      userId,
      { keys: apiKeys.map(({ name }) => name), channels: alertChannels.map(({ name, label }) => name ?? label) },
    ]),
  );
}
