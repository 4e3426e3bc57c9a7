import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../duration';
import { log } from '../log';
import { packagePath } from '../package-path';
import type { WorkerInput } from './worker';

type Running = { close: () => void; ended: Promise<unknown> };

/** Resolves once the database takes connections. `ended` gives the cause of its end. */
async function startWorker(workerData: WorkerInput): Promise<Running> {
  await rm(workerData.socket, { force: true });
  // Looked up at run time, because Next.js would try to bundle the worker.
  const threads = process.getBuiltinModule('node:worker_threads');
  // Its garbage is mostly copies of bodies, outside the heap. A small young generation has them collected soon.
  const resourceLimits = { maxYoungGenerationSizeMb: 3 };
  const worker = new threads.Worker(packagePath('dist/database-worker.js'), {
    workerData,
    execArgv: [],
    resourceLimits,
  });
  let cause: unknown = new Error('The embedded database gave up, as it does when its disk is full.');
  const ended = new Promise((resolve) =>
    worker.on('error', (error) => (cause = error)).on('exit', () => resolve(cause)),
  );
  await new Promise((resolve, reject) => {
    worker.once('message', resolve);
    void ended.then(reject);
  });
  return { close: () => worker.postMessage('close'), ended };
}

/** Starts the database's thread, and again whenever it dies, as PostgreSQL's postmaster would. Returns what stops it. */
export async function keepWorkerRunning(input: WorkerInput): Promise<() => Promise<void>> {
  let running = await startWorker(input);
  let isClosing = false;

  async function watch(): Promise<void> {
    for (let error = await running.ended; !isClosing;) {
      log().error({ error }, 'The embedded database stopped, and will be started again');
      await sleep(SECOND);
      try {
        running = await startWorker(input);
        if (isClosing) running.close();
        error = await running.ended;
      } catch (cause) {
        error = cause;
      }
    }
  }

  const watching = watch();
  return () => {
    isClosing = true;
    running.close();
    return watching;
  };
}
