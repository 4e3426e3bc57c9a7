import { expect } from 'vitest';
import { receiverForTest } from './fixtures';

/** A new account with a source, and an endpoint at a receiver that lasts for the current test. */
export async function openShop(relevo, answer) {
  const [api, receiver] = await Promise.all([relevo.createAccount(), receiverForTest(answer)]);
  const { source, endpoint } = await api.connect(receiver.url);
  const counted = (status) =>
    expect.poll(async () => (await api.all(`/deliveries?endpointId=${endpoint.id}&status=${status}`)).length);
  return {
    api,
    receiver,
    source,
    endpoint,
    awaitRetrying: (count) => counted('retrying').toBe(count),
    awaitFirstAttempts: () => counted('pending').toBe(0),
  };
}
