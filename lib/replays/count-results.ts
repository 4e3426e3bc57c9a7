import { z } from 'zod';
import { RESULT_PLACE } from '../logs/in-replay';
import { db, Prisma, type Row } from '../platform/db/database';
import { byIndex } from '../platform/db/sql';
import { MINUTE } from '../platform/duration';
import { REPLAY_RESULTS } from '../queue/replay-rows';

const STEP_ROWS = 20_000;
/** Longer than any lease. An attempt that was under way at the end, and has no result by then, died with its process. */
const LAST_ATTEMPT_MS = 5 * MINUTE;

export const resultsSchema = z.object({
  succeeded: z.int().describe('The attempt got through, or the row was cancelled, dismissed or discarded as asked.'),
  failed: z.int().describe('The attempt failed. For an event, at any of its endpoints.'),
  skipped: z.int().describe('The action did not apply, or was called off before its turn.'),
  waiting: z.int().describe('The attempt is still to come, or under way.'),
});
export type Results = z.output<typeof resultsSchema>;

export const rowsOf = (action: string): 'events' | 'deliveries' =>
  ['release', 'discard', 'send'].includes(action) ? 'events' : 'deliveries';

/** In steps that end with an event, since the embedded database serves nobody else during a statement. */
async function countRows({ id, action }: Row.Replay): Promise<Results> {
  const results: Results = { succeeded: 0, failed: 0, skipped: 0, waiting: 0 };
  const subject = Prisma.raw(rowsOf(action) === 'events' ? 'event_id' : 'event_id, owner_id');
  for (let after: string | null = ''; after !== null;) {
    const ahead: Prisma.Sql = Prisma.sql`replay_rows WHERE replay_id = ${id} AND event_id > ${after}`;
    const groups: { place: number; count: number; edge: string | null }[] = await byIndex(
      (tx) => tx.$queryRaw`
        WITH step AS MATERIALIZED (SELECT (SELECT event_id FROM ${ahead} ORDER BY event_id OFFSET ${STEP_ROWS} LIMIT 1) AS edge)
        SELECT place, count(*)::int, (SELECT edge FROM step) FROM (
          SELECT ${RESULT_PLACE} AS place FROM ${ahead} AND event_id <= (SELECT coalesce(edge, '~') FROM step) GROUP BY ${subject}) subject
        GROUP BY place`,
    );
    for (const { place, count } of groups) results[REPLAY_RESULTS[place - 1]!] += count;
    after = groups[0]?.edge ?? null;
  }
  return results;
}

/** What has come of a replay's rows. Once they can change no more, the counts are stored. */
export async function countResults(replay: Row.Replay): Promise<Results | null> {
  const { id, finishedAt } = replay;
  if (!replay.keepsRows) return null;
  if (replay.results) return replay.results as Results;
  if (finishedAt && finishedAt.getTime() < Date.now() - LAST_ATTEMPT_MS)
    await db().replayRow.updateMany({ where: { replayId: id, result: 'waiting' }, data: { result: 'skipped' } });
  const results = await countRows(replay);
  if (finishedAt && results.waiting === 0) await db().replay.updateMany({ where: { id }, data: { results } });
  return results;
}
