import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** Like the real server's, its sleeps end early. */
const EARLY_MS = 100;

/**
 * Drives the real step functions over the SDK's HTTP protocol, on machines without Inngest's server. It runs no cron and
 * retries no step, so it leaves more to the sweeper than the real one does. `sleepUntil` puts its sleeps on a test's clock.
 */
export async function startInngestStandIn({ sleepUntil } = {}) {
  const closing = new AbortController();
  sleepUntil ??= (time) => sleep(Math.max(0, time - Date.now() - EARLY_MS), undefined, closing);
  let functions = [];

  async function run({ steps: definition }, event) {
    const runId = randomUUID();
    const steps = {};
    const { losses } = standIn;
    const call = async (stepId) => {
      const url = new URL(definition.step.runtime.url);
      url.searchParams.set('stepId', stepId);
      const ctx = { run_id: runId, attempt: 0, stack: { stack: Object.keys(steps), current: 0 } };
      const body = JSON.stringify({ version: 2, event, events: [event], steps, ctx });
      standIn.executions++;
      const response = await fetch(url, {
        method: 'POST',
        body,
        headers: { 'content-type': 'application/json' },
        signal: closing.signal,
      });
      return response.status === 206 ? (await response.json())[0] : undefined;
    };

    for (let step = await call('step'); step; step = await call('step')) {
      if (step.op === 'StepPlanned') step = await call(step.id);
      if (step.op === 'Sleep') await sleepUntil(Date.parse(step.name));
      else if (step.op !== 'StepRun' && step.op !== 'Step') return;
      if (step.op === 'Sleep' && standIn.losses > losses) return;
      standIn.stepResults.push(step.data);
      steps[step.id] = step.op === 'Sleep' ? null : { data: step.data };
    }
  }

  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    const events = request.url.startsWith('/e/') ? body : [];
    if (request.url.startsWith('/fn/register')) functions = body.functions;
    for (const event of events) {
      standIn.events.push(event);
      const triggered = functions.filter(({ triggers }) => triggers.some((trigger) => trigger.event === event.name));
      for (const definition of triggered) run(definition, event).catch(() => undefined);
    }
    response.end(JSON.stringify({ status: 200, ok: true, ids: events.map(() => randomUUID()) }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const standIn = {
    env: { INNGEST_DEV: `http://127.0.0.1:${server.address().port}`, INNGEST_EVENT_KEY: 'stand-in-event-key' },
    events: [],
    stepResults: [],
    executions: 0,
    losses: 0,
    loseSleepingRuns: () => standIn.losses++,
    async close() {
      closing.abort();
      server.close();
      server.closeAllConnections();
    },
  };
  return standIn;
}
