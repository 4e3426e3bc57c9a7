import type { Socket } from 'node:net';
import { messages, protocol, type PGlite } from '@electric-sql/pglite';
import { wireRequests } from './wire-requests';

type Turn = { client: object; run: () => void };

const IDLE = 'I'.charCodeAt(0);

/**
 * Lets many connections take turns on PGlite's one session, as a pooler in transaction mode would. `pglite-socket`
 * interleaves their messages instead, and hands one client another's rows.
 */
export class SharedSession {
  private readonly turns: Turn[] = [];
  private inTransaction: object | undefined;

  constructor(private readonly database: PGlite) {}

  attach(socket: Socket): void {
    const onRequest = (request: Buffer): void =>
      this.enqueue(socket, () => socket.write(this.execute(socket, request)));
    socket.on('data', wireRequests(onRequest));
    socket.on('error', () => socket.destroy());
    socket.on('close', () =>
      this.enqueue(
        socket,
        () => this.inTransaction === socket && this.execute(socket, protocol.serialize.query('ROLLBACK')),
      ),
    );
  }

  /** Runs SQL between the clients' transactions, and returns the first column of its rows. */
  async run(sql: string): Promise<string[]> {
    const answer = await new Promise<Uint8Array>((resolve) =>
      this.enqueue(this, () => resolve(this.execute(this, protocol.serialize.query(sql)))),
    );
    const column: string[] = [];
    new protocol.Parser().parse(answer, (message) => {
      if (message instanceof messages.DataRowMessage) column.push(message.fields[0] ?? '');
    });
    return column;
  }

  private execute(client: object, request: Uint8Array): Uint8Array {
    const pieces: Uint8Array[] = [];
    // It has done its work when it returns. `execProtocolRawSync` would also parse every answer, and keep it for good.
    void this.database.execProtocolRawStream(request, {
      syncToFs: false,
      onRawData: (piece) => pieces.push(piece.slice()),
    });
    const answer = Buffer.concat(pieces);
    // An answer ends with ReadyForQuery, whose last byte is the state of the transaction.
    if (answer.length > 0) this.inTransaction = answer.at(-1) === IDLE ? undefined : client;
    return answer;
  }

  private enqueue(client: object, run: () => void): void {
    this.turns.push({ client, run });
    for (;;) {
      const next = this.turns.findIndex((turn) => !this.inTransaction || turn.client === this.inTransaction);
      if (next === -1) return;
      this.turns.splice(next, 1)[0]!.run();
    }
  }
}
