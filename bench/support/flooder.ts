// Floods the sources that its parent names until the parent's second message, and then reports the answers by status.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { signature } from '../../tests/support/omnibuy';
import { onHttpMessages } from './http-messages';

const CONNECTIONS = 96;
const BULK = 10 * 2 ** 20 - 100;
/** Signed before the flood begins. A source's requests repeat after this many. */
const IDS = 40;
const VALUES = {
  text: () => `"${randomBytes(BULK * 0.75).toString('base64')}"`,
  values: () => `[${'{},'.repeat(BULK / 3)}0]`,
  small: () => `"${'j'.repeat(1000)}"`,
};

const [{ sources, body, isJunk }] = await once(process, 'message');
const start = Buffer.from(`{"bulk":${VALUES[body]()},"id":`);
const answers = {};

for (const { url, secret } of sources) {
  const { host, port, pathname } = new URL(url);
  const requests = Array.from({ length: IDS }, (_, id) => {
    const end = Buffer.from(`${id}}`);
    const signed = isJunk ? '' : `x-omnibuy-signature: ${signature(Buffer.concat([start, end]), secret)}\r\n`;
    return [
      `POST ${pathname} HTTP/1.1\r\nhost: ${host}\r\n${signed}content-length: ${start.length + end.length}\r\n\r\n`,
      start,
      end,
    ];
  });
  let sent = 0;
  const keepSending = () => {
    const socket = connect(port, '127.0.0.1');
    const send = () => requests[sent++ % IDS].forEach((part) => socket.write(part));
    socket.on('error', () => undefined).on('close', () => setTimeout(keepSending, 100));
    onHttpMessages(socket, (head) => {
      const status = head.slice(9, 12);
      answers[status] = (answers[status] ?? 0) + 1;
      send();
    });
    send();
  };
  for (let count = 0; count < CONNECTIONS / sources.length; count++) keepSending();
}

process.send('flooding');
await once(process, 'message');
process.send(answers, () => process.exit());
