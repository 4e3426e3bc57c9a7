import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `read` gives something truthy, and returns that. */
export async function until(read, timeout = 60_000) {
  const deadline = Date.now() + timeout;
  for (;;) {
    const askedAt = performance.now();
    const value = await read();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Still not so after ${timeout} ms: ${read}`);
    // Slow answers mean a busy server, which many pollers would keep from the work that they wait for.
    await sleep(Math.max(20, Math.min(1000, 2 * (performance.now() - askedAt))));
  }
}
