import { once } from 'node:events';
import { createServer } from 'node:net';
import { onHttpMessages } from './http-messages';
import { serialOf } from './orders';

const answer = (status) => Buffer.from(`HTTP/1.1 ${status} -\r\ncontent-length: 0\r\n\r\n`);
const [OK, FAILURE] = [answer(200), answer(500)];

/** The endpoints' side. It compares every body with what was sent. Paths under /hang are never answered. */
export async function startSink({ failureRate = 0, delayMs = 0 } = {}) {
  const sockets = new Set();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on('error', () => undefined).on('close', () => sockets.delete(socket));
    onHttpMessages(socket, (head, body) => {
      if (head.startsWith('POST /hang')) return void sink.hung++;
      sink.attempts++;
      const isFailure = Math.random() < sink.failureRate;
      if (sink.delayMs) setTimeout(() => socket.write(isFailure ? FAILURE : OK), sink.delayMs);
      else socket.write(isFailure ? FAILURE : OK);
      if (isFailure) return;

      const order = sink.orders.get(serialOf(body));
      if (!order?.body.equals(body)) return void sink.damaged++;
      order.arrivedAt = performance.now();
      if (++order.arrivals > order.fanOut) sink.repeats++;
      else sink.deliveries++;
    });
  }).listen({ port: 0, host: '127.0.0.1', backlog: 4096 });
  await once(server, 'listening');

  const sink = {
    url: `http://127.0.0.1:${server.address().port}`,
    failureRate,
    delayMs,
    orders: new Map(),
    attempts: 0,
    hung: 0,
    deliveries: 0,
    repeats: 0,
    damaged: 0,
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return sink;
}
