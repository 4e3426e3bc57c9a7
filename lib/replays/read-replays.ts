import { z } from 'zod';
import { db, Prisma, type Row } from '../platform/db/database';
import { byIndex } from '../platform/db/sql';
import { MINUTE } from '../platform/duration';
import { found } from '../platform/errors';
import { parseInput } from '../platform/input';
import { newestFirst, pageInput, toPage, type Page } from '../platform/paging';
import type { Tenant } from '../tenancy/tenant';
import { toReplay, waitingFor, type Replay } from './replay';

export const listReplaysInput = z.strictObject(pageInput);

export async function listReplays(
  { workspaceId }: Tenant,
  input: z.input<typeof listReplaysInput> = {},
): Promise<Page<Replay>> {
  const page = parseInput(listReplaysInput, input);
  const rows = await db().replay.findMany(newestFirst({ workspaceId }, page));
  return toPage(await Promise.all(rows.map(toReplay)), page.limit);
}

/** The oldest 50. Any number can be waiting at a paused endpoint. */
export async function runningReplays({ workspaceId }: Tenant): Promise<Replay[]> {
  const rows = await db().replay.findMany({
    where: { workspaceId, finishedAt: null },
    orderBy: { id: 'asc' },
    take: 50,
  });
  return (await Promise.all(rows.map(toReplay))).filter(({ status }) => status === 'running');
}

export const JUST_ENDED_MS = 10 * MINUTE;

/** Of the newest replays that someone began, the one that ended last, if that was just now. */
export async function lastEndedReplay({ workspaceId }: Tenant, runningIds: string[]): Promise<Replay | undefined> {
  const now = Date.now();
  // One that has just ended may not be marked as finished yet.
  const endOf = ({ finishedAt }: Row.Replay): number => finishedAt?.getTime() ?? now;
  const [last] = (await db().replay.findMany({ where: { workspaceId }, orderBy: { id: 'desc' }, take: 20 }))
    .filter((row) => row.action !== 'recover' && !runningIds.includes(row.id) && endOf(row) > now - JUST_ENDED_MS)
    .sort((one, other) => endOf(other) - endOf(one));
  const replay = last && (await toReplay(last));
  return replay?.status === 'running' ? undefined : replay;
}

export async function getReplay({ workspaceId }: Tenant, id: string): Promise<Replay> {
  return toReplay(found(await db().replay.findFirst({ where: { id, workspaceId } }), 'replay'));
}

/** Of a replay with more deliveries waiting, only this many are read. */
const SAMPLE = 200;

/**
 * Whether all that is left of the replay waits for paused endpoints. Of a long one that is known only if no replay at
 * all waits at another endpoint.
 */
export async function waitsOnlyForPaused({ workspaceId }: Tenant, id: string): Promise<boolean> {
  const rows = await byIndex(
    (tx) => tx.$executeRaw`
      WITH active AS MATERIALIZED (SELECT id FROM endpoints WHERE workspace_id = ${workspaceId} AND paused_at IS NULL)
      SELECT FROM replays WHERE id = ${id} AND workspace_id = ${workspaceId} AND is_all_taken AND (
        SELECT bool_and("endpointId" NOT IN (SELECT id FROM active)) AND (count(*) < ${SAMPLE} OR NOT EXISTS (
          SELECT FROM active, LATERAL (
            SELECT FROM deliveries WHERE endpoint_id = active.id AND replay_id IS NOT NULL ORDER BY is_blocked, event_id LIMIT 1) replayed))
        FROM (${waitingFor(Prisma.sql`${id}`)} LIMIT ${SAMPLE}) waiting)`,
  );
  return rows > 0;
}
