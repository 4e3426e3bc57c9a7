// One Inngest run for each delivery, as its guides suggest. The SDK is Relevo's own copy, so both use one version.
import { createServer } from 'node:http';
import { Inngest } from 'inngest';
import { serve as serveFunctions } from 'inngest/node';
import { deliver, serve } from './relay.js';

const { FUNCTIONS_PORT, RETRY_DELAY } = process.env;
const inngest = new Inngest({ id: 'one-run-per-delivery' });

const delivery = inngest.createFunction(
  { id: 'deliver', triggers: [{ event: 'received' }] },
  async ({ event, step }) => {
    for (let attempt = 1; ; attempt++) {
      const hasArrived = await step.run(`attempt-${attempt}`, () =>
        deliver(event.data).then(
          () => true,
          () => false,
        ),
      );
      if (hasArrived) return;
      await step.sleep(`wait-${attempt}`, RETRY_DELAY);
    }
  },
);

createServer(serveFunctions({ client: inngest, functions: [delivery] })).listen(FUNCTIONS_PORT, '127.0.0.1');
const registered = await fetch(`http://127.0.0.1:${FUNCTIONS_PORT}/api/inngest`, { method: 'PUT' });
if (!registered.ok) throw new Error(await registered.text());

await serve((event) => inngest.send({ id: event.id, name: 'received', data: event }));
