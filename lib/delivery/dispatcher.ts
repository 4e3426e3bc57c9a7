import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { log } from '../platform/log';
import { runClaim } from './run-claim';
import type { Claim, Lane } from '../queue/claim';
import { claimDue, type Grant } from '../queue/claim-due';
import { deliveryId } from '../queue/delivery-id';
import { keepResult } from '../queue/keep-result';
import { lastHostOf, learnHosts } from '../queue/hosts';
import type { AttemptResult } from '../queue/record-attempts';
import { slots, type Sender } from '../queue/slots';

/** An endpoint is first offered little room, and more each time it uses all, so that many fit in one claim. */
const FIRST_BATCH_SIZE = 8;
const MOST_SLOTS_PER_CLAIM = 512;
const PAUSE_AFTER_FAULT_MS = 500;
/** When the event loop is so busy that a new delivery has waited this long, it is sent without further delay. */
const GIVE_WAY_MS = 20;
const SENDS_PER_TURN = 8;
/** Waiting deliveries hold slots, and new ones that find none need a claim of their own. */
const MOST_UNSENT = 64;

type ClaimHead = Lane & Pick<Claim, 'eventId' | 'lease' | 'holdsOthers'>;

/** Sends what is due for the endpoints that it is told about, in turns, claiming no more than can be sent now. */
export class Dispatcher {
  /** In the order of their turns. */
  private readonly backlog = new Map<string, { lane: Lane; batchSize: number; isWaiting?: boolean }>();
  private readonly unknownHosts = new Set<string>();
  private readonly unsent: Claim[] = [];
  private running = 0;
  private isClaiming = false;
  private isStopped = false;
  private onIdle: (() => void)[] = [];

  /** `onDueAgain` hears when a delivery that was attempted here needs another attempt. */
  constructor(private readonly onDueAgain: (lane: Lane, dueAt: number) => void) {
    slots.onRelease.add(this.claimSoon);
  }

  /** The endpoint may have deliveries due. */
  wake({ endpointId, workspaceId }: Lane, batchSize: number = FIRST_BATCH_SIZE): void {
    batchSize = Math.max(batchSize, this.backlog.get(endpointId)?.batchSize ?? 0);
    this.backlog.set(endpointId, { lane: { endpointId, workspaceId }, batchSize });
    if (!lastHostOf(endpointId)) this.unknownHosts.add(endpointId);
    this.claimSoon();
  }

  hasBacklog({ endpointId }: Lane): boolean {
    return !this.isStopped && this.backlog.has(endpointId);
  }

  /**
   * Sends deliveries that were claimed as they were stored, a few in each turn of the event loop. Reading requests and
   * starting their write then never waits long for the sending, which fills the time that the database takes.
   */
  async sendNew(claims: Claim[]): Promise<void> {
    if (this.unsent.push(...claims) > claims.length) return;
    this.running++;
    while (this.unsent.length > 0) {
      await nextTurn();
      const late = Date.now() - GIVE_WAY_MS;
      const overdue = this.unsent.findLastIndex(({ state }) => state.nextAttemptAt! <= late) + 1;
      const count = Math.max(SENDS_PER_TURN, overdue, this.unsent.length - MOST_UNSENT);
      for (const claim of this.unsent.splice(0, count)) this.send(claim);
    }
    this.running--;
  }

  /** Makes the attempt for a claim whose slots are already taken. */
  private send(claim: Claim): void {
    this.running++;
    const attempting = runClaim(claim);
    const release = (): void => slots.release(claim, claim.weight);
    attempting.then(release, release);
    // Not the claim itself, whose message can be freed while the result waits for the database.
    const { eventId, endpointId, workspaceId, lease, holdsOthers } = claim;
    void this.record(attempting, { eventId, endpointId, workspaceId, lease, holdsOthers });
  }

  private async record(attempting: Promise<AttemptResult>, claim: ClaimHead): Promise<void> {
    try {
      const dueAt = await keepResult(await attempting, claim.holdsOthers);
      if (dueAt) this.onDueAgain(claim, dueAt);
      if (claim.holdsOthers) this.wake(claim, FIRST_BATCH_SIZE * 4);
    } catch (error) {
      log().error({ error, deliveryId: deliveryId(claim) }, 'An attempt was not recorded and will be made again');
      this.onDueAgain(claim, claim.lease.until);
    }
    this.running--;
    this.noticeIdle();
  }

  /** Resolves when nothing is left to claim, send or record. */
  idle(): Promise<void> {
    const idle = new Promise<void>((resolve) => this.onIdle.push(resolve));
    this.noticeIdle();
    return idle;
  }

  /** Claims nothing more, and finishes the attempts under way. Returns the endpoints that may still have work due. */
  async stop(): Promise<Lane[]> {
    this.isStopped = true;
    slots.onRelease.delete(this.claimSoon);
    await this.idle();
    return [...this.backlog.values()].map(({ lane }) => lane);
  }

  /** The endpoint has more, but its own limits allow nothing for this long. */
  private postpone({ endpointId, workspaceId, room }: Grant, waitMs: number): void {
    if (this.backlog.has(endpointId)) return;
    const entry = { lane: { endpointId, workspaceId }, batchSize: Math.max(room, FIRST_BATCH_SIZE), isWaiting: true };
    this.backlog.set(endpointId, entry);
    setTimeout(() => {
      entry.isWaiting = false;
      this.claimSoon();
    }, Math.ceil(waitMs)).unref();
  }

  private noticeIdle(): void {
    if (this.running > 0 || this.isClaiming || (this.backlog.size > 0 && !this.isStopped)) return;
    for (const resolve of this.onIdle.splice(0)) resolve();
  }

  private readonly claimSoon = (): void => {
    if (this.isClaiming || this.isStopped || this.backlog.size === 0) return;
    this.isClaiming = true;
    setImmediate(async () => {
      for (;;) {
        if (this.unknownHosts.size > 0) await this.lookUpHosts();
        const grants = this.grantRoom();
        if (grants.length > 0) await this.claimAndSend(grants);
        else if (this.unknownHosts.size === 0) break;
      }
      this.isClaiming = false;
      this.noticeIdle();
    });
  };

  /** Room is granted by host too. If this fails, so will the claim that follows, which reports it. */
  private async lookUpHosts(): Promise<void> {
    const endpointIds = [...this.unknownHosts];
    await learnHosts(endpointIds).catch(() => undefined);
    for (const id of endpointIds) this.unknownHosts.delete(id);
  }

  private grantRoom(): (Grant & Sender)[] {
    const grants: (Grant & Sender)[] = [];
    let left = this.isStopped ? 0 : MOST_SLOTS_PER_CLAIM;
    for (const { lane, batchSize, isWaiting } of this.backlog.values()) {
      if (left === 0) break;
      if (isWaiting || this.unknownHosts.has(lane.endpointId)) continue;
      const sender = { endpointId: lane.endpointId, workspaceId: lane.workspaceId, host: lastHostOf(lane.endpointId) };
      const room = Math.min(slots.room(sender), batchSize, left);
      if (room === 0) continue;
      slots.take(sender, room);
      this.backlog.delete(lane.endpointId);
      grants.push({ room, ...sender });
      left -= room;
    }
    return grants;
  }

  private async claimAndSend(grants: (Grant & Sender)[]): Promise<void> {
    const { claims, waits } = await claimDue(grants, Date.now()).catch(async (error: unknown) => {
      log().error({ error }, 'Could not claim deliveries');
      await sleep(PAUSE_AFTER_FAULT_MS);
      return { claims: [], waits: Object.fromEntries(grants.map(({ endpointId }) => [endpointId, 0])) };
    });
    for (const claim of claims) slots.take(claim, claim.weight);
    for (const grant of grants) {
      slots.release(grant, grant.room);
      const waitMs = waits[grant.endpointId];
      if (waitMs === 0) this.wake(grant, Math.max(grant.room * 4, FIRST_BATCH_SIZE * 8));
      else if (waitMs) this.postpone(grant, waitMs);
    }
    for (const claim of claims) this.send(claim);
  }
}
