// Each way in which a delivery's state changes, as a pure function. Three more need the database to choose the rows, and
// so are SQL: a new delivery (add-deliveries.ts), a claim (claim-due.ts) and the next of a key (ordering.ts).
import { isOpen, type DeliveryState } from './delivery-state';
import { afterAttempt, type FinishedAttempt } from './retry-policy';

/** The claim's attempt has ended. `state` is the present one: a user may have changed it during the attempt. */
export function finishAttempt(state: DeliveryState, attempt: FinishedAttempt, schedule: number[]): DeliveryState {
  const { kind, error, endedAt } = attempt;
  const progress = afterAttempt(state, attempt, schedule);
  // A manual retry that was asked for during a scheduled attempt follows at once, unless that one got through.
  const extraAttempt = error && kind === 'scheduled' ? state.extraAttempt : null;
  // A replay gets an attempt of its own too, unless that could come after the next delivery of the key.
  const letsNextGo = state.orderKey !== null && isOpen(state) && !isOpen(progress);
  const isOfReplay = kind === 'replay' || kind === 'recovery' || state.status === 'pending';
  return {
    status: progress.status,
    scheduledCount: progress.scheduledCount,
    nextAttemptAt: progress.nextAttemptAt,
    extraAttempt,
    dueAt: extraAttempt ? endedAt : progress.nextAttemptAt,
    leasedUntil: null,
    replayId: error && !isOfReplay && !letsNextGo ? state.replayId : null,
    orderKey: state.orderKey,
    isBlocked: false,
  };
}

/** Off the schedule. An attempt under way keeps its claim, so its result is still recorded. */
export function cancel(state: DeliveryState): DeliveryState {
  const status = state.status === 'succeeded' ? 'succeeded' : 'cancelled';
  return { ...state, status, nextAttemptAt: null, extraAttempt: null, dueAt: null, replayId: null, isBlocked: false };
}

/** One attempt outside the schedule, at `at` or when the attempt under way has failed. Asking twice gives one. */
export function requestManualAttempt(state: DeliveryState, at: number): DeliveryState {
  if (state.status === 'pending' || state.extraAttempt) return state;
  const dueAt = Math.max(state.leasedUntil ?? 0, Math.min(state.dueAt ?? at, at));
  return { ...state, extraAttempt: 'manual', dueAt };
}

/** One attempt at the replay's pace. A delivery that waits for another replay stays with that one. */
export function joinReplay(state: DeliveryState, replayId: string): DeliveryState {
  return state.status === 'pending' || state.replayId ? state : { ...state, replayId };
}

/** A delivery that the replay made, and that is kept, goes on as live traffic. */
export function leaveReplay(state: DeliveryState): DeliveryState {
  const isWaiting = state.status === 'pending' && state.leasedUntil === null && !state.isBlocked;
  return { ...state, replayId: null, dueAt: isWaiting ? state.nextAttemptAt : state.dueAt };
}

/** After the clock was set back: no later than it would be if its last change had happened just now. */
export function rewind(state: DeliveryState, latest: { nextAttemptAt: number; leasedUntil: number }): DeliveryState {
  const nextAttemptAt = state.nextAttemptAt && Math.min(state.nextAttemptAt, latest.nextAttemptAt);
  const leasedUntil = state.leasedUntil && Math.min(state.leasedUntil, latest.leasedUntil);
  if (nextAttemptAt === state.nextAttemptAt && leasedUntil === state.leasedUntil) return state;
  const dueAt = state.dueAt && Math.min(state.dueAt, leasedUntil ?? latest.nextAttemptAt);
  return { ...state, nextAttemptAt, leasedUntil, dueAt };
}
