import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

// A port lies unbound while its server starts or restarts, so each worker has a range of its own and goes through it in turn.
const RANGE = 4000;
const FIRST = 10_000 + RANGE * (Number(process.env.VITEST_POOL_ID ?? process.env.TEST_PARALLEL_INDEX ?? 0) % 5);
let turn = randomInt(RANGE);

/** A free port below the range that the system hands to outgoing connections, so none of those can take it meanwhile. */
export async function freePort() {
  for (;;) {
    const port = FIRST + (turn++ % RANGE);
    const server = createServer().listen(port, '127.0.0.1');
    try {
      await once(server, 'listening');
      await once(server.close(), 'close');
      return port;
    } catch {
      continue;
    }
  }
}
