import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** Stands in front of a server on loopback. It can pass connections on, refuse them, or hang as a frozen server would. */
export async function startGate(serverUrl) {
  const pairs = new Set();
  let state = 'open';
  const join = ([client, server]) => client.pipe(server).pipe(client);

  const listener = createServer((client) => {
    if (state === 'down') return client.destroy();
    const pair = [client, connect(new URL(serverUrl).port, '127.0.0.1')];
    const end = () => (pairs.delete(pair), pair.forEach((socket) => socket.destroy()));
    for (const socket of pair) socket.on('error', end).on('close', end);
    pairs.add(pair);
    if (state === 'open') join(pair);
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');

  const gate = {
    url: Object.assign(new URL(serverUrl), { port: listener.address().port }).href.replace(/\/$/, ''),
    /** `open`, `down` or `hanging`. */
    set(next) {
      state = next;
      for (const pair of pairs) {
        pair.forEach((socket) => (state === 'down' ? socket.destroy() : socket.unpipe()));
        if (state === 'open') join(pair);
      }
    },
    close: () => (gate.set('down'), listener.close()),
  };
  return gate;
}
