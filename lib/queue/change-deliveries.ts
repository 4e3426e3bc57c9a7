import type { Database } from '../platform/db/database';
import { fromMs } from '../platform/db/hot-statement';
import { abandonAttemptsOf } from './abandoned-attempts';
import type { DeliveryKey } from './delivery-id';
import { isOpen, STATE_COLUMNS, type DeliveryState } from './delivery-state';
import { lockDeliveries, type Selection } from './locks';
import { unblockNext } from './ordering';
import { endWaits, type EndedWait } from './replay-rows';

/** A bulk change takes about this many rows at a time, so that it holds no lock for long. */
export const CHUNK = 500;

export type LockedDelivery = DeliveryKey & DeliveryState;

/** Returns the state itself to leave the delivery as it is. */
export type Transition = (delivery: LockedDelivery) => DeliveryState;

const STORE = `
  WITH changed AS (
    UPDATE deliveries SET status = state.status, next_attempt_at = ${fromMs('"nextAttemptAt"')}, extra_attempt = "extraAttempt",
      due_at = ${fromMs('"dueAt"')}, leased_until = ${fromMs('"leasedUntil"')}, replay_id = "replayId", is_blocked = "isBlocked"
    FROM json_to_recordset($1::json) AS state ("eventId" text, "endpointId" text, status text, "nextAttemptAt" bigint,
      "extraAttempt" text, "dueAt" bigint, "leasedUntil" bigint, "replayId" text, "isBlocked" boolean)
    WHERE event_id = "eventId" AND endpoint_id = "endpointId"
    RETURNING deliveries.*)
  ${abandonAttemptsOf('(SELECT * FROM changed WHERE due_at IS NULL) off_schedule')}`;

/** Locks the deliveries, and reads their states. */
export function readLocked(selection: Selection, tx: Database): Promise<LockedDelivery[]> {
  return lockDeliveries(selection, `event_id AS "eventId", endpoint_id AS "endpointId", ${STATE_COLUMNS}`, tx);
}

/** The result of a replay's attempt is recorded even if the delivery leaves the replay while that is under way. */
function isInReplaysAttempt({ leasedUntil, extraAttempt, status }: DeliveryState): boolean {
  return leasedUntil !== null && (extraAttempt === 'replay' || extraAttempt === 'recovery' || status === 'pending');
}

/** Stores what a transition makes of deliveries that `readLocked` gave. Returns those that it changed. */
export async function storeTransition(
  deliveries: LockedDelivery[],
  transition: Transition,
  tx: Database,
): Promise<LockedDelivery[]> {
  const skipped: EndedWait[] = [];
  const changed = deliveries.flatMap((before) => {
    const after = transition(before);
    if (before.replayId && !after.replayId && !isInReplaysAttempt(before))
      skipped.push({ replay: before.replayId, event: before.eventId, endpoint: before.endpointId, result: 'skipped' });
    return after === before ? [] : { ...before, ...after };
  });
  if (changed.length === 0) return [];
  await tx.$executeRawUnsafe(STORE, JSON.stringify(changed));
  await endWaits(skipped, tx);
  await unblockNext(
    changed.filter((delivery) => !isOpen(delivery)),
    tx,
  );
  return changed;
}

/** Takes the deliveries through a transition. Returns those that it changed. */
export async function changeDeliveries(
  keys: DeliveryKey[],
  transition: Transition,
  tx: Database,
): Promise<LockedDelivery[]> {
  return keys.length === 0 ? [] : storeTransition(await readLocked({ keys }, tx), transition, tx);
}
