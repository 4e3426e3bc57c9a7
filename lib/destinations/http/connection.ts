import type { Socket } from 'node:net';
import { Client, type buildConnector } from 'undici';
import { StatusLineReader } from './status-line';

export type ConnectionOptions = Client.Options & { connect: buildConnector.connector };

/** What a connection has seen of the answer to one request. */
export type Reception = { isReused: boolean; reader: StatusLineReader; statusCode?: number | null };

/** undici writes these itself, in this order and in lower case. Some small servers know only the usual spelling. */
const OWN_HEADERS = ['Host', 'Connection', 'Content-Length'].map(
  (name) => [`\r\n${name.toLowerCase()}: `, `\r\n${name}: `] as const,
);

function respelled(head: string): string {
  let [text, from] = ['', 0];
  for (const [written, usual] of OWN_HEADERS) {
    const at = head.indexOf(written, from);
    if (at < 0) continue;
    text += head.slice(from, at) + usual;
    from = at + written.length;
  }
  return text + head.slice(from);
}

/**
 * One of undici's connections, which reads an answer's status line before undici does. undici's parser is strict: at an
 * unasked 100 Continue or one bad header it gives up without telling the status, though the receiver took the event.
 */
export class Connection extends Client {
  /** Of the latest request on the present socket. */
  private reception?: Reception;
  private socket?: Socket;

  constructor(origin: string | URL, options: ConnectionOptions) {
    const connect: buildConnector.connector = (target, done) =>
      options.connect(target, (...result) => {
        if (result[1]) this.watch(result[1]);
        done(...result);
      });
    // One request at a time, so that the next status line is always the latest request's.
    super(origin, { ...options, connect, pipelining: 1 });
  }

  get isOpen(): boolean {
    return this.socket?.destroyed === false;
  }

  /** Call this just before a request is written. The result is filled in as its answer arrives. */
  expectAnswer(): Reception {
    return (this.reception = { isReused: this.reception !== undefined, reader: new StatusLineReader() });
  }

  private watch(socket: Socket): void {
    this.socket = socket;
    this.reception = undefined;
    const [write, push] = [socket.write.bind(socket), socket.push.bind(socket)];
    // Bodies are buffers, so a string is a request's head.
    socket.write = (data: string | Uint8Array, ...rest: never[]) =>
      write(typeof data === 'string' ? respelled(data) : data, ...rest);

    socket.push = (chunk: Buffer | null) => {
      const { reception } = this;
      if (!chunk || !reception || reception.statusCode !== undefined) return push(chunk);
      const status = reception.reader.read(chunk);
      if (!status) return true;
      reception.statusCode = status.statusCode;
      if (status.statusCode) return push(status.rest);
      socket.destroy(Object.assign(new Error('The answer has no HTTP status line.'), { code: 'invalid_response' }));
      return false;
    };
  }
}
