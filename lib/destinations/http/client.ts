import type { Guard } from '../../egress/guard';
import type { Headers } from '../../payloads/message';
import { Connection, type ConnectionOptions } from './connection';
import { Exchange, type Answer } from './exchange';

/** `path` includes the query. Header names are sent as they are spelled here. */
export type Post = { origin: string; path: string; headers: Headers; body: Buffer };

function exchange(connection: Connection, { path, headers, body }: Post, timeoutMs: number): Promise<Answer> {
  return new Promise((resolve) => {
    connection.dispatch({ path, method: 'POST', headers, body }, new Exchange(connection, timeoutMs, resolve));
  });
}

/**
 * Posts to the addresses that its guard permits, and keeps connections open between requests. Follows no redirect.
 * undici's own pool would look through all of an origin's connections for each request.
 */
export class HttpClient {
  /** By origin, the most recently used last. */
  private readonly idle = new Map<string, Connection[]>();
  private readonly options: ConnectionOptions;

  constructor(private readonly guard: Guard) {
    // One timer covers a whole attempt.
    this.options = { connect: guard.connect, headersTimeout: 0, bodyTimeout: 0 };
  }

  /** Ends within the guard's timeout, and never rejects. */
  async post(request: Post): Promise<Answer> {
    const { origin } = request;
    const { timeoutMs } = this.guard.options;
    const startedAt = performance.now();
    let connection = this.idle.get(origin)?.pop() ?? this.connect(origin);
    let answer = await exchange(connection, request, timeoutMs);
    if (answer.wasConnectionStale) {
      void connection.destroy();
      // Not an idle one, since those are older still.
      connection = this.connect(origin);
      answer = await exchange(connection, request, Math.max(1, timeoutMs - (performance.now() - startedAt)));
    }
    if (answer.isWhole && connection.isOpen) this.keep(origin, connection);
    else void connection.destroy();
    return answer;
  }

  async close(): Promise<void> {
    await Promise.all([...this.idle.values()].flat().map((connection) => connection.destroy()));
  }

  private connect(origin: string): Connection {
    const connection = new Connection(origin, this.options);
    return connection.on('disconnect', () => {
      const others = this.idle.get(origin)?.filter((other) => other !== connection);
      if (others?.length) this.idle.set(origin, others);
      else this.idle.delete(origin);
    });
  }

  private keep(origin: string, connection: Connection): void {
    const idle = this.idle.get(origin);
    if (idle) idle.push(connection);
    else this.idle.set(origin, [connection]);
  }
}
