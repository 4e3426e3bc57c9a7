import { order, sendWebhook } from '../support/omnibuy';

/** Long enough for an attempt that should not be made to show itself. */
export const QUIET_MS = 1500;

export const idsOf = (requests) => requests.map(({ headers }) => headers['webhook-id']);

/** An answer that fails, and puts the next retry off by this long. */
export const waitOnce = (seconds) => (_, response) => void response.writeHead(503, { 'retry-after': seconds }).end();

/** Sends orders all at once, and returns the events' ids. */
export async function sendMany(source, count, fields) {
  return (await Promise.all(Array.from({ length: count }, () => sendWebhook(source, order(fields))))).map(
    ({ id }) => id,
  );
}

/** An answer that waits until `open` is called. */
export function gate(status = 200) {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, answer: () => opened.then(() => status) };
}
