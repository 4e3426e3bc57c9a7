import type { z } from 'zod';
import { requestJobs } from '../queue/scheduler';
import { newestEventTime } from '../queue/rewind';
import { findEndpointRow } from '../endpoints/endpoint';
import { countMatches, type Count } from '../logs/scan';
import { resolveOwnId } from '../logs/search';
import { db, type Database, type Row } from '../platform/db/database';
import { RequestError } from '../platform/errors';
import { newId } from '../platform/ids';
import { parseInput } from '../platform/input';
import { audited, authorize } from '../tenancy/audited';
import { checkRoomToSend } from '../tenancy/check-room';
import { lockWorkspace } from '../tenancy/memberships';
import type { Tenant } from '../tenancy/tenant';
import { makesDeliveries, replayInput, toReplay, type Replay, type ReplayRequest } from './replay';
import { subjectsOf } from './subjects';

const MOST_RUNNING = 50;

async function parseRequest(tenant: Tenant, input: z.input<typeof replayInput>): Promise<ReplayRequest> {
  const request = parseInput(replayInput, input);
  if (request.action === 'send') await findEndpointRow(tenant, request.endpointId, db());
  // It ends with what was there at the start, however much more arrives. That can lie ahead, if the clock was set back.
  const now = Math.max(Date.now(), await newestEventTime()) + 1;
  if (!request.filter.to || Date.parse(request.filter.to) > now)
    request.filter = { ...request.filter, to: new Date(now).toISOString() };
  return { ...request, filter: await resolveOwnId(tenant, request.filter) } as ReplayRequest;
}

export function insertReplay(
  { workspaceId }: Tenant,
  request: ReplayRequest,
  { total, isExact }: Count,
  database: Database,
  id: string = newId('rpl'),
): Promise<Row.Replay> {
  const createdAt = new Date();
  // Selected rows are accounted for even if the action applies to none of them.
  const ifEmpty = total === 0 &&
    isExact &&
    !('ids' in request.filter && request.filter.ids) && { isAllTaken: true, finishedAt: createdAt };
  return database.replay.create({
    data: { id, workspaceId, action: request.action, request, total, createdAt, ...ifEmpty },
  });
}

/** How many deliveries or events the replay would be for. */
export async function previewReplay(tenant: Tenant, input: z.input<typeof replayInput>): Promise<Count> {
  return countMatches(subjectsOf(tenant, await parseRequest(tenant, input)));
}

export async function startReplay(tenant: Tenant, input: z.input<typeof replayInput>): Promise<Replay> {
  authorize(tenant, 'replay.start');
  const request = await parseRequest(tenant, input);
  const count = await countMatches(subjectsOf(tenant, request));
  const id = newId('rpl');
  const row = await audited(tenant, 'replay.start', id, async (tx, note) => {
    await lockWorkspace(tenant, tx);
    if (request.action === 'retry' || makesDeliveries(request)) await checkRoomToSend(tenant, tx);
    const running = await tx.replay.count({
      where: { workspaceId: tenant.workspaceId, isAllTaken: false, finishedAt: null },
    });
    if (running >= MOST_RUNNING) throw new RequestError(429, 'too_many_replays', { limit: MOST_RUNNING });
    note({ action: request.action, total: count.total });
    return insertReplay(tenant, request, count, tx, id);
  });
  requestJobs();
  return toReplay(row);
}
