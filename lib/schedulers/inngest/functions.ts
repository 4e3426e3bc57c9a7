import { cron, type InngestFunction } from 'inngest';
import { runChores } from '../chores';
import { choresDue, deliveriesDue, inngest, retriesScheduled, type Wave } from './client';
import { deliverWave } from './deliver-wave';
import { sweep } from './sweep';

/** A run may have 1,000 steps, and each round takes up to three. */
const MOST_ROUNDS = 50;
const CHORES_STEP_MS = 10_000;

const asRetries = (waves: Wave[]): ReturnType<typeof retriesScheduled.create>[] =>
  waves.map((wave) => retriesScheduled.create(wave));

/** Returns whether there is more to do. */
async function doChoresForAWhile(): Promise<boolean> {
  const end = Date.now() + CHORES_STEP_MS;
  let hasMore = await runChores({ isRequested: true });
  while (hasMore && Date.now() < end) hasMore = await runChores({ isRequested: false });
  return hasMore;
}

export function createFunctions(): InngestFunction.Like[] {
  const fanOut = inngest().createFunction({ id: 'fan-out', triggers: [deliveriesDue] }, async ({ event, step }) => {
    const following = await step.run('deliver', () => deliverWave(event.data));
    if (following.length > 0) await step.sendEvent('schedule-retries', asRetries(following));
  });

  // One run carries the deliveries that failed together through every sleep of the schedule, shedding those that
  // succeed. Any that fall out of step, as after a Retry-After, go on in a run of their own.
  const backoff = inngest().createFunction({ id: 'backoff', triggers: [retriesScheduled] }, async ({ event, step }) => {
    let next: Wave | undefined = event.data;
    for (let round = 1; next; round++) {
      const wave: Wave = next;
      if (wave.dueAt > 0) await step.sleepUntil(`wait-${round}`, new Date(wave.dueAt));
      const following = await step.run(`retry-${round}`, () => deliverWave(wave));
      next = round < MOST_ROUNDS ? following.shift() : undefined;
      if (following.length > 0) await step.sendEvent(`split-${round}`, asRetries(following));
    }
  });

  const sweeper = inngest().createFunction({ id: 'sweeper', triggers: [cron('* * * * *')], retries: 0 }, ({ step }) =>
    step.run('sweep', () => sweep()),
  );

  // Replays, retention and alerts. A serverless host has no loop of ours to do them.
  const chores = inngest().createFunction(
    { id: 'chores', triggers: [choresDue, cron('* * * * *')], retries: 0 },
    async ({ step }) => {
      let round = 1;
      while (round < MOST_ROUNDS && (await step.run(`chores-${round}`, doChoresForAWhile))) round++;
    },
  );

  return [fanOut, backoff, sweeper, chores];
}
