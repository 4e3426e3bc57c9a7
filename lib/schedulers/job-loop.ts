import { setTimeout as sleep } from 'node:timers/promises';
import { LOOPS, runBackgroundJobs } from './background-jobs';

const IDLE_MS = 500;
/** Between steps of a long job, so that it leaves the database to live traffic. */
const PAUSE_MS = 10;

/** Runs the background jobs in a process that stays up: each slow one in its own loop, and the rest in another. */
export class JobLoop {
  private readonly loops = LOOPS.map((only) => ({ only, isRequested: false, rest: new AbortController() }));
  private running: Promise<unknown> | undefined;
  private isStopped = false;

  start(): void {
    this.running ??= Promise.all(this.loops.map((loop) => this.run(loop)));
  }

  request(): void {
    for (const loop of this.loops) {
      loop.isRequested = true;
      loop.rest.abort();
    }
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    for (const { rest } of this.loops) rest.abort();
    await this.running;
  }

  private async run(loop: JobLoop['loops'][number]): Promise<void> {
    while (!this.isStopped) {
      const { isRequested, only } = loop;
      loop.isRequested = false;
      loop.rest = new AbortController();
      const hasMore = await runBackgroundJobs({ isRequested, only });
      await sleep(PAUSE_MS);
      if (!hasMore) await sleep(IDLE_MS, undefined, loop.rest).catch(() => undefined);
    }
  }
}
