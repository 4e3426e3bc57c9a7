import { changeDeliveries, type Transition } from '../queue/change-deliveries';
import { cancel, joinReplay } from '../queue/transitions';
import { deliveryId, type DeliveryKey } from '../queue/delivery-id';
import type { ReplayRow } from '../queue/replay-rows';
import type { Database, Row } from '../platform/db/database';
import { requestOf } from './replay';
import type { Taken } from './take-up';

const givesUp = ({ action }: Row.Replay): boolean => action === 'cancel' || action === 'dismiss';

/** A delivery whose status has changed since it was selected is left alone: what has succeeded is not sent again. */
async function transitionOf(replay: Row.Replay, endpointIds: string[], tx: Database): Promise<Transition> {
  const { id, action } = replay;
  if (givesUp(replay)) return (delivery) => (delivery.status === 'succeeded' ? delivery : cancel(delivery));
  // Holds off the deletion of an endpoint, which would not find the replay's marks.
  if (endpointIds.length > 0) await tx.$executeRaw`SELECT FROM workspaces WHERE id = ${replay.workspaceId} FOR SHARE`;
  const endpoints = await tx.endpoint.findMany({
    where: { id: { in: endpointIds }, deletedAt: null },
    select: { id: true },
  });
  const existing = new Set(endpoints.map(({ id }) => id));
  const isResend = (requestOf(replay).filter as { status?: string }).status === 'succeeded';
  return (delivery) => {
    const isWanted =
      action === 'recover' ? delivery.status === 'retrying' : isResend || delivery.status !== 'succeeded';
    return isWanted && existing.has(delivery.endpointId) ? joinReplay(delivery, id) : delivery;
  };
}

export async function takeDeliveries(replay: Row.Replay, keys: DeliveryKey[], tx: Database): Promise<Taken> {
  const endpointIds = [...new Set(keys.map(({ endpointId }) => endpointId))];
  const changed = await changeDeliveries(keys, await transitionOf(replay, endpointIds, tx), tx);
  const changedIds = new Set(changed.map(deliveryId));
  const ifChanged = givesUp(replay) ? 'succeeded' : 'waiting';
  return {
    ids: keys.map(deliveryId),
    rows: keys.map((key): ReplayRow => {
      const result = changedIds.has(deliveryId(key)) ? ifChanged : 'skipped';
      return { eventId: key.eventId, ownerId: key.endpointId, result };
    }),
  };
}
