import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { idsOf } from '../conformance/shared';
import { order, sendWebhook } from './omnibuy';

/** The same source, reached through another instance. */
export const through = (relevo, source) => ({ ...source, url: relevo.url + new URL(source.url).pathname });

/** Keeps sending orders to the sources in turn. Like a provider, it repeats each until it gets a 200. */
export function keepSending(sources) {
  const ids = [];
  let isStopped = false;
  let turn = 0;
  const senders = Array.from({ length: 8 }, async () => {
    for (let body = order(); body; await sleep(10)) {
      const answer = await sendWebhook(sources[turn++ % sources.length], body).catch(() => undefined);
      if (answer?.status !== 200) continue;
      ids.push(answer.id);
      body = isStopped ? undefined : order();
    }
  });
  return {
    /** Waits until this many more have been accepted. */
    more: (count, from = ids.length) => expect.poll(() => ids.length).toBeGreaterThan(from + count),
    stop: () => ((isStopped = true), Promise.all(senders).then(() => ids)),
  };
}

/** Waits until every event is delivered, and checks that each reached the receiver exactly `times` times. */
export async function expectDelivered({ api, source, receiver }, ids, times = 1) {
  const delivered = async () => (await api.all(`/events?sourceId=${source.id}&status=delivered`)).length;
  await expect.poll(delivered, { timeout: 90_000, interval: 200 }).toBe(ids.length);
  expect(idsOf(receiver.requests).sort()).toEqual(ids.flatMap((id) => Array(times).fill(id)).sort());
}

/** A receiver's answer that fails each event's first attempt. */
export function failingFirst() {
  const seen = new Set();
  return ({ headers }) => (seen.size < seen.add(headers['webhook-id']).size ? 500 : 200);
}
