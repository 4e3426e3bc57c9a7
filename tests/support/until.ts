import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `read` gives something truthy, and returns that. */
export async function until(read, timeout = 30_000) {
  const deadline = Date.now() + timeout;
  for (;;) {
    const value = await read();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Still not so after ${timeout} ms: ${read}`);
    await sleep(20);
  }
}
