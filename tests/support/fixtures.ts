import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { startReceiver } from './receiver';
import { startRelevo } from './relevo';

/** One running Relevo and one account for the tests of a file. The returned object is filled before they begin. */
export function useRelevo(options) {
  const context = {};
  beforeAll(async () => {
    context.relevo = await startRelevo(options);
    context.api = await context.relevo.createAccount();
  });
  afterAll(() => context.relevo?.close());
  return context;
}

/** Closes a server when the current test ends. */
export async function forThisTest(starting) {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

export function receiverForTest(answer, options) {
  return forThisTest(startReceiver(answer, options));
}
