import { Prisma, type Database, type Row } from '../platform/db/database';
import { CHUNK, readLocked, storeTransition, type LockedDelivery } from '../queue/change-deliveries';
import type { DeliveryKey } from '../queue/delivery-id';
import { lockEvents } from '../queue/locks';
import { removeDeliveries } from '../queue/remove-deliveries';
import { leaveReplay } from '../queue/transitions';
import { addUsage } from '../queue/usage';
import { makesDeliveries, waitingFor } from './replay';

/** Ends the wait of a `retry` or `recover`. Returns how many of its deliveries are left without their attempt. */
async function unmark({ id }: Row.Replay, keys: DeliveryKey[], tx: Database): Promise<number> {
  const marked = (await readLocked({ keys }, tx)).filter(({ replayId }) => replayId === id);
  await storeTransition(marked, leaveReplay, tx);
  return marked.filter(({ leasedUntil }) => leasedUntil === null).length;
}

/** All of a released event's deliveries are looked at, also those that have gone out, so a chunk has fewer events. */
async function fitInChunk({ workspaceId }: Row.Replay, keys: DeliveryKey[], tx: Database): Promise<DeliveryKey[]> {
  const mostEvents = Math.ceil(CHUNK / Math.max(1, await tx.endpoint.count({ where: { workspaceId } })));
  const eventIds = new Set([...new Set(keys.map(({ eventId }) => eventId))].slice(0, mostEvents));
  return keys.filter(({ eventId }) => eventIds.has(eventId));
}

/** Removes the deliveries that a `release` or `send` made. Returns how many events are as they were before. */
async function unroute({ id, action }: Row.Replay, keys: DeliveryKey[], tx: Database): Promise<number> {
  const eventIds = await lockEvents([...new Set(keys.map(({ eventId }) => eventId))], tx);
  const deliveries = await readLocked(action === 'release' ? { eventIds } : { keys }, tx);
  const isWaiting = ({ replayId, leasedUntil }: LockedDelivery): boolean => replayId === id && leasedUntil === null;
  // A delivery that is not pending was there before the replay, and stays.
  const isRetry = (delivery: LockedDelivery): boolean => isWaiting(delivery) && delivery.status !== 'pending';
  const kept = deliveries.filter((delivery) => !isWaiting(delivery) || isRetry(delivery));
  const begun = new Set(kept.map(({ eventId }) => eventId));

  await storeTransition(
    deliveries.filter(({ eventId, replayId }) => begun.has(eventId) && replayId === id),
    leaveReplay,
    tx,
  );
  const unbegun = deliveries.filter(({ eventId }) => !begun.has(eventId));
  const freed = await removeDeliveries({ keys: unbegun }, tx);
  await tx.$executeRaw`
    UPDATE events SET routing = coalesce(routing_before, 'unrouted')
    WHERE id = ANY(${eventIds}) AND NOT EXISTS (SELECT FROM deliveries WHERE event_id = events.id)`;
  await addUsage(freed, tx);
  return new Set([...unbegun, ...deliveries.filter(isRetry)].map(({ eventId }) => eventId)).size;
}

/**
 * Takes back a chunk of what a cancelled replay has waiting, and leaves it as it was before. An event that has begun to
 * go out to one endpoint still goes to the others. Returns whether there may be more.
 */
export async function withdrawChunk(replay: Row.Replay, tx: Database): Promise<boolean> {
  const { id } = replay;
  const newest = (limit: number): Promise<DeliveryKey[]> =>
    tx.$queryRaw`${waitingFor(Prisma.sql`${id}`, { order: 'DESC' })} LIMIT ${limit}`;
  // The newest first, since the oldest are the next to be sent.
  const keys = await newest(CHUNK);
  const chunk = replay.action === 'release' ? await fitInChunk(replay, keys, tx) : keys;
  const withdrawn = await (makesDeliveries(replay) ? unroute : unmark)(replay, chunk, tx);

  const [left] = await newest(1);
  await tx.replay.update({
    where: { id },
    data: { taken: { decrement: withdrawn }, finishedAt: left ? null : new Date() },
  });
  return !!left;
}
