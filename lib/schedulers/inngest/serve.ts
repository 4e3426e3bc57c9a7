import { serve } from 'inngest/edge';
import { processWide } from '../../platform/process-wide';
import { settings } from '../../platform/settings';
import { inngest } from './client';
import { createFunctions } from './functions';

const PATH = '/api/inngest';

type Handler = (request: Request) => Promise<Response>;

const handlers = processWide('inngestHandlers', (): { signed: Handler; own: Handler; url: URL } => {
  const serveOrigin = settings().INNGEST_SERVE_ORIGIN ?? settings().RELEVO_URL;
  const options = { client: inngest(), functions: createFunctions(), serveOrigin, servePath: PATH };
  return {
    signed: serve({ ...options, enableUnauthedSync: false }),
    // Called only from this process.
    own: serve({ ...options, enableUnauthedSync: true }),
    url: new URL(PATH, serveOrigin),
  };
});

export function serveInngest(request: Request): Promise<Response> {
  return handlers().signed(request);
}

/** Tells Inngest which functions there are and where to call them. */
export async function registerFunctions(): Promise<void> {
  const { own, url } = handlers();
  const response = await own(new Request(url, { method: 'PUT', headers: { host: url.host } }));
  if (!response.ok) throw new Error(`Inngest did not take the functions: ${await response.text()}`);
}
