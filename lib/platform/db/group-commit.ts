import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { MINUTE, SECOND } from '../duration';
import { giveWay, LARGE_BODY_BYTES } from '../large-bodies';
import { isBadRow, isLockTimeout } from './database';

/** How long a group may wait for a lock. For items that were set aside it doubles, try after try. */
const LOCK_TIMEOUT_MS = { first: 50, longest: SECOND };
/** The last try has no timeout, and so ends as any statement that hangs does. */
const LONGEST_ASIDE = MINUTE;
const CONNECTIONS_ASIDE = 3;

type Waiting<Item, Result> = { item: Item; resolve: (result: Result) => void; reject: (error: unknown) => void };

export type GroupCommitOptions<Item, Result> = {
  /** Writes the items atomically, and returns a result for each, in order. Only with `ownerOf` is there a timeout. */
  write: (items: Item[], lockTimeoutMs?: number) => Promise<Result[]>;
  /** A group is closed once the sizes of its items reach `maxSize`. */
  sizeOf: (item: Item) => number;
  maxSize: number;
  /** Time to let the next group grow after each write, where nobody waits for the result. */
  pauseMs?: number;
  /**
   * When more is waiting than fits in a group, owners take turns. One whose rows are locked waits apart from the others.
   * Each one's items keep their order.
   */
  ownerOf?: (item: Item) => string;
};

function groupByOwner<Item>(items: Item[], ownerOf: (item: Item) => string): Map<string, Item[]> {
  const byOwner = new Map<string, Item[]>();
  for (const item of items) {
    const owner = ownerOf(item);
    if (!byOwner.has(owner)) byOwner.set(owner, []);
    byOwner.get(owner)!.push(item);
  }
  return byOwner;
}

/** The first item of each owner, then the second of each, and so on. Owners with fewer items lead each round. */
function inTurns<Item>(items: Item[], ownerOf: (item: Item) => string): Item[] {
  const rounds: Item[][] = [];
  for (const own of [...groupByOwner(items, ownerOf).values()].sort((one, other) => one.length - other.length))
    own.forEach((item, round) => (rounds[round] ??= []).push(item));
  return rounds.flat();
}

/** Items that arrive while a write is in flight share the next one. Outside a pause, a lone item goes at once. */
export function groupCommit<Item, Result>({
  write,
  sizeOf,
  maxSize,
  pauseMs,
  ownerOf,
}: GroupCommitOptions<Item, Result>): (item: Item) => Promise<Result> {
  let queue: Waiting<Item, Result>[] = [];
  let isWriting = false;
  /** For each owner that has items set aside, its later ones. */
  const heldBack = new Map<string, Waiting<Item, Result>[]>();
  const aside = pLimit(CONNECTIONS_ASIDE);

  /** Returns the items that a lock kept from being written. Without a timeout, there are none. */
  async function commit(group: Waiting<Item, Result>[], lockTimeoutMs?: number): Promise<Waiting<Item, Result>[]> {
    try {
      const items = group.map(({ item }) => item);
      const results = await (lockTimeoutMs ? write(items, lockTimeoutMs) : write(items));
      group.forEach(({ resolve }, index) => resolve(results[index]!));
    } catch (error) {
      if (lockTimeoutMs && isLockTimeout(error)) return group;
      if (group.length > 1 && isBadRow(error)) {
        // Halving finds the bad row and spares its neighbours.
        const [first, second] = [group.slice(0, group.length >> 1), group.slice(group.length >> 1)];
        const left = await commit(first, lockTimeoutMs);
        return left.length > 0 ? left.concat(second) : commit(second, lockTimeoutMs);
      }
      group.forEach(({ reject }) => reject(error));
    }
    return [];
  }

  /** Writes one owner's items apart, and then lets its later ones back into the queue. */
  async function setAside(owner: string, items: Waiting<Item, Result>[]): Promise<void> {
    heldBack.set(
      owner,
      queue.filter(({ item }) => ownerOf!(item) === owner),
    );
    queue = queue.filter(({ item }) => ownerOf!(item) !== owner);
    const end = performance.now() + LONGEST_ASIDE;
    for (let ms = LOCK_TIMEOUT_MS.first; items.length > 0; ms = Math.min(2 * ms, LOCK_TIMEOUT_MS.longest))
      items = await aside(() => commit(items, performance.now() < end ? ms : undefined));
    const later = heldBack.get(owner)!;
    heldBack.delete(owner);
    later.forEach(enqueue);
  }

  function nextGroup(): { count: number; size: number } {
    let [count, size] = [0, 0];
    while (count < queue.length && size < maxSize) size += sizeOf(queue[count++]!.item);
    return { count, size };
  }

  async function writeNextGroup(): Promise<void> {
    let { count, size } = nextGroup();
    if (count < queue.length && ownerOf) {
      queue = inTurns(queue, ({ item }) => ownerOf(item));
      ({ count, size } = nextGroup());
    }
    const locked = await commit(queue.splice(0, count), ownerOf && LOCK_TIMEOUT_MS.first);
    if (locked.length > 0)
      for (const [owner, own] of groupByOwner(locked, ({ item }) => ownerOf!(item))) void setAside(owner, own);
    if (pauseMs && size < maxSize) await sleep(pauseMs);
    // Senders that were just answered are about to send again. One more turn lets them share the next statement.
    else if (count > 1 && size < maxSize) await nextTurn();
    isWriting = queue.length > 0;
    if (isWriting) setImmediate(writeNextGroup);
  }

  function enqueue(waiting: Waiting<Item, Result>): void {
    const later = heldBack.size > 0 && heldBack.get(ownerOf!(waiting.item));
    if (later) return void later.push(waiting);
    queue.push(waiting);
    // At the end of this turn of the event loop, so that what arrived together is written together.
    if (!isWriting) setImmediate(writeNextGroup);
    isWriting = true;
  }

  return (item) => new Promise((resolve, reject) => enqueue({ item, resolve, reject }));
}

/** Two queues, so that a flood of large bodies holds up no usual one. */
export function groupCommitBySize<Item, Result>({
  bytesOf,
  ...options
}: GroupCommitOptions<Item, Result> & { bytesOf: (item: Item) => number }): (item: Item) => Promise<Result> {
  async function writeLarge(items: Item[], lockTimeoutMs?: number): Promise<Result[]> {
    await giveWay(bytesOf(items[0]!));
    return options.write(items, lockTimeoutMs);
  }
  const [usual, large] = [groupCommit(options), groupCommit({ ...options, write: writeLarge })];
  return (item) => (bytesOf(item) > LARGE_BODY_BYTES ? large : usual)(item);
}
