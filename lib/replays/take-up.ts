import { CHUNK } from '../queue/change-deliveries';
import type { Lane } from '../queue/claim';
import type { DeliveryKey } from '../queue/delivery-id';
import { addReplayRows, type ReplayRow } from '../queue/replay-rows';
import { findMatches, ONE_STEP } from '../logs/scan';
import { Prisma, type Database, type Row } from '../platform/db/database';
import { asSystem } from '../tenancy/tenant';
import { requestOf } from './replay';
import { skipRestOfSelection } from './skip-selection';
import { subjectsOf } from './subjects';
import { takeDeliveries } from './take-deliveries';
import { takeEvents } from './take-events';

/** `isCut`: it stopped short of the last subject that was found. */
export type Taken = { ids: string[]; isCut?: boolean; rows: ReplayRow[] };

/** Takes up the replay's next chunk, oldest first. Returns the lanes to wake once the transaction has committed. */
export async function takeUpChunk(replay: Row.Replay, tx: Database): Promise<Lane[]> {
  const { id, workspaceId } = replay;
  const subjects = subjectsOf(asSystem(workspaceId), requestOf(replay));
  const { rows: keys, stoppedAt } = await findMatches<DeliveryKey>(
    subjects,
    { order: 'ASC', cursor: replay.cursor ?? undefined, limit: CHUNK, budget: ONE_STEP },
    (matches) => Prisma.sql`SELECT event_id AS "eventId", endpoint_id AS "endpointId" FROM (${matches}) subject`,
    tx,
  );
  const { ids, isCut, rows } = await (subjects.of === 'events' ? takeEvents : takeDeliveries)(replay, keys, tx);
  const added = await addReplayRows(id, rows, tx);

  const isAllTaken = !isCut && !stoppedAt && keys.length < CHUNK;
  const cursor = isCut || !stoppedAt ? ids.at(-1) : stoppedAt;
  const skipped = isAllTaken ? await skipRestOfSelection(replay, tx) : 0;
  const taken = replay.taken + ids.length + skipped;
  const total = isAllTaken ? taken : Math.max(taken, replay.total);
  const rowCount = replay.rowCount + added + skipped;
  await tx.replay.update({ where: { id }, data: { taken, total, cursor, isAllTaken, rowCount } });
  // An attempt that was cancelled can free a key, so the endpoints of those rows are woken too.
  const endpointIds = rows.map(({ ownerId }) => ownerId).filter((ownerId) => ownerId.startsWith('ep_'));
  return [...new Set(endpointIds)].map((endpointId) => ({ endpointId, workspaceId }));
}
