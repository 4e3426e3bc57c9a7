// One endpoint's deliveries as their user is promised them, written without any of the product's code.
export const DELAYS = [1000, 60_000];
export const LEASE = 30_000;
export const DOUBLE_CLICK = 200;

const isOpen = ({ status }) => status === 'pending' || status === 'retrying';
const isLive = (request) => request && Date.now() < request.until;

export class QueueModel {
  deliveries = [];
  /** Every request whose result has not been recorded. */
  requests = new Set();

  constructor({ orderingKey, concurrencyLimit, rateLimit }) {
    Object.assign(this, { isOrdered: !!orderingKey, limit: concurrencyLimit ?? Infinity, rateLimit });
  }

  /** One that a `release` replay makes waits for that replay, not for a time. */
  add(eventId, key, replay) {
    const timing = { scheduledAt: Date.now(), scheduledCount: 0, extraAt: Infinity };
    const ordering = this.isOrdered && key ? { key } : {};
    this.deliveries.push({ eventId, status: 'pending', log: [], replay, ...timing, ...ordering });
  }

  /** The earlier event of its key that holds it back. */
  blocker(delivery) {
    const first =
      delivery.key && isOpen(delivery) && this.deliveries.find((other) => other.key === delivery.key && isOpen(other));
    return first && first !== delivery ? first : undefined;
  }

  /** The kind of attempt that the delivery may have now, apart from the endpoint's limits. */
  attemptDue(delivery) {
    const { key, status, holder, replay, scheduledAt, extraAt, extra } = delivery;
    if (this.isPaused || this.isDeleted || this.blocker(delivery) || isLive(holder)) return undefined;
    if (
      key &&
      [...this.requests].some((request) => request.isAbandoned && request.delivery.key === key && isLive(request))
    )
      return undefined;
    const waitsForReplay = replay && status === 'pending' && !holder;
    if (!waitsForReplay && Math.min(scheduledAt, extraAt) <= Date.now()) return extra ?? 'scheduled';
    const firstReplayed =
      key && this.deliveries.find((other) => other.key === key && other.replay && !this.blocker(other));
    if (!replay || (key && firstReplayed !== delivery)) return undefined;
    return extra ?? (status === 'pending' ? 'scheduled' : 'replay');
  }

  /** How many attempts may begin now, and how many must if that many are due. */
  room() {
    const most = Math.max(0, this.limit - [...this.requests].filter(isLive).length);
    // A cancelled delivery that is asked for again during its request may count twice.
    const least = most - this.deliveries.filter(({ holder, extra }) => holder?.isAbandoned && extra).length;
    if (!this.rateLimit) return { least, most };
    const waited = Date.now() - (this.lastClaimAt ?? 0);
    return { least: Math.min(least, Number(waited >= 1000)), most: Math.min(most, Number(waited >= 980)) };
  }

  claim(delivery, kind, statusCode) {
    if (kind === 'replay') Object.assign(delivery, { extra: kind, extraAt: Date.now() });
    if (kind !== 'scheduled') delivery.extraAt = Math.min(delivery.extraAt, Date.now());
    this.lastClaimAt = Date.now();
    delivery.holder = { delivery, kind, statusCode, at: Date.now(), until: Date.now() + LEASE };
    this.requests.add(delivery.holder);
    return delivery.holder;
  }

  /** Returns whether the result counted. */
  record(request) {
    const { delivery, kind, statusCode, at } = request;
    this.requests.delete(request);
    if (request !== delivery.holder || !this.deliveries.includes(delivery)) return false;
    delivery.holder = undefined;
    delivery.log.push({ kind, statusCode });
    if (kind === 'scheduled') delivery.scheduledCount++;
    if (kind === 'replay' || delivery.status === 'pending') delivery.replay = undefined;

    if (statusCode === 200) this.end(delivery, 'succeeded');
    else if (kind !== 'scheduled') Object.assign(delivery, { extra: undefined, extraAt: Infinity });
    else {
      if (delivery.extra) delivery.extraAt = at;
      if (delivery.status === 'cancelled') return true;
      delivery.scheduledAt = at + (DELAYS[delivery.scheduledCount - 1] ?? Infinity);
      delivery.status = delivery.scheduledAt < Infinity ? 'retrying' : 'failed';
      if (delivery.key && delivery.status === 'failed') delivery.replay = undefined;
    }
    return true;
  }

  /** Returns the code of the refusal, if there is one. */
  retry(delivery) {
    if (this.isDeleted) return 'endpoint_deleted';
    if (this.isPaused) return 'endpoint_paused';
    if (['retrying', 'failed', 'cancelled'].includes(delivery.status) && !delivery.extra)
      Object.assign(delivery, { extra: 'manual', extraAt: Date.now() + DOUBLE_CLICK });
  }

  retryAll(replay) {
    for (const delivery of this.deliveries)
      if (['retrying', 'failed'].includes(delivery.status)) delivery.replay ??= replay;
  }

  /** What a release has made and not begun is held again. */
  cancelReplay(replay) {
    const marked = this.deliveries.filter((delivery) => delivery.replay === replay);
    for (const delivery of marked) {
      if (delivery.status === 'pending' && !delivery.holder) this.remove(delivery);
      delivery.replay = undefined;
    }
  }

  cancel(delivery) {
    if (delivery.holder) delivery.holder.isAbandoned = true;
    this.end(delivery, delivery.status === 'succeeded' ? 'succeeded' : 'cancelled');
  }

  remove(delivery) {
    this.cancel(delivery);
    this.deliveries.splice(this.deliveries.indexOf(delivery), 1);
  }

  deleteEndpoint() {
    this.isDeleted = true;
    for (const delivery of this.deliveries) this.cancel(delivery);
  }

  end(delivery, status) {
    Object.assign(delivery, { status, scheduledAt: Infinity, extra: undefined, extraAt: Infinity, replay: undefined });
  }

  /** As the API lists it. */
  shown(delivery) {
    const { eventId, status, scheduledCount, scheduledAt, extra, replay, log } = delivery;
    const blocker = this.blocker(delivery);
    return {
      eventId,
      status,
      scheduledCount,
      attemptCount: log.length,
      nextAttemptAt: scheduledAt < Infinity && !blocker ? new Date(scheduledAt) : null,
      extraAttemptQueued: !!extra || (!!replay && status !== 'pending'),
      waitsForEventId: blocker?.eventId ?? null,
    };
  }
}
