import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { onHttpMessages } from './http-messages';

const LONGEST_MS = 300_000;

/** Sends each order once, to a port on loopback: as fast as the answers come, or `perSecond` at most. */
export async function sendOrders(port, orders, { connections = 64, perSecond } = {}) {
  const sockets = Array.from({ length: connections }, () => connect(port, '127.0.0.1'));
  await Promise.all(sockets.map((socket) => once(socket, 'connect')));
  const limit = setTimeout(
    () => sockets.forEach((socket) => socket.destroy(new Error('The load took too long.'))),
    LONGEST_MS,
  );
  const start = performance.now();
  let next = 0;

  const drive = (socket) =>
    new Promise((resolve, reject) => {
      let order;
      async function sendNext() {
        const index = next++;
        order = orders[index];
        if (!order) return resolve();
        const wait = perSecond ? start + (index * 1000) / perSecond - performance.now() : 0;
        if (wait > 0) await sleep(wait);
        order.sentAt = performance.now();
        socket.write(order.request);
      }
      socket.on('error', reject).on('close', () => reject(new Error('The relay closed a connection.')));
      onHttpMessages(socket, (head) => {
        order.answeredAt = performance.now();
        order.status = Number(head.slice(9, 12));
        sendNext();
      });
      sendNext();
    });

  try {
    await Promise.all(sockets.map(drive));
  } finally {
    clearTimeout(limit);
    for (const socket of sockets) socket.destroy();
  }
}
