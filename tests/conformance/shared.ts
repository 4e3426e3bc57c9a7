import { order, pastOutages, sendWebhook } from '../support/omnibuy';

/** Long enough for an attempt that should not be made to show itself. */
export const QUIET_MS = 1500;

export const idsOf = (requests) => requests.map(({ headers }) => headers['webhook-id']);

/** An answer that fails, and puts the next retry off by this long. */
export const waitOnce = (seconds) => (_, response) => void response.writeHead(503, { 'retry-after': seconds }).end();

/** Sends orders all at once, and returns the events' ids. */
export function sendMany(source, count, fields) {
  const bodies = Array.from({ length: count }, () => order(fields));
  return Promise.all(bodies.map(async (body) => (await pastOutages(() => sendWebhook(source, body))).id));
}

/** An answer that waits until `open` is called. */
export function gate(status = 200) {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, answer: () => opened.then(() => status) };
}
