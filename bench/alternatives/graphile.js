// Tuned by hand: group commit on the way in, a local queue and batched completion on the way out.
import { Logger, run } from 'graphile-worker';
import pg from 'pg';
import { deliver, serve } from './relay.js';

const pgPool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 10 }).on('error', () => undefined);
const worker = { concurrentJobs: 500, localQueue: { size: 1000 }, completeJobBatchDelay: 0, failJobBatchDelay: 0 };
await run({ pgPool, preset: { worker }, taskList: { deliver }, logger: new Logger(() => () => undefined) });

const ADD_JOBS = `
  SELECT count(*) FROM graphile_worker.add_jobs(ARRAY(
    SELECT ROW('deliver', event, NULL, NULL, 6, NULL, NULL, NULL)::graphile_worker.job_spec FROM json_array_elements($1) event))`;

const waiting = [];
let isWriting = false;

async function write() {
  while (waiting.length > 0) {
    const group = waiting.splice(0);
    await pgPool.query({ name: 'add', text: ADD_JOBS, values: [JSON.stringify(group.map(({ event }) => event))] }).then(
      () => group.forEach(({ resolve }) => resolve()),
      (error) => group.forEach(({ reject }) => reject(error)),
    );
    await new Promise(setImmediate);
  }
  isWriting = false;
}

await serve(
  (event) =>
    new Promise((resolve, reject) => {
      waiting.push({ event, resolve, reject });
      if (!isWriting) setImmediate(write);
      isWriting = true;
    }),
);
