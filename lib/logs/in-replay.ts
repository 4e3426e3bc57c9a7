import { Prisma } from '../platform/db/database';
import { allOf } from '../platform/db/sql';
import { RequestError } from '../platform/errors';
import { idSchema, oneOf } from '../platform/input';
import { REPLAY_RESULTS, type ReplayResult } from '../queue/replay-rows';
import type { Runs } from './scan-sql';

export const replayFields = {
  replayId: idSchema.optional().describe('Those that this replay took up.'),
  replayResult: oneOf(REPLAY_RESULTS).optional().describe('What came of them in that replay. It needs `replayId`.'),
};

export type InReplay = { replayId?: string; replayResult?: ReplayResult };

export function isInReplay(filter: InReplay): filter is InReplay & { replayId: string } {
  if (filter.replayResult && !filter.replayId) throw new RequestError(422, 'missing_field', { field: 'replayId' });
  return Boolean(filter.replayId);
}

/** The place in `REPLAY_RESULTS`, from 1, of what the rows of one event add up to. */
export const RESULT_PLACE = Prisma.sql`min(array_position(${REPLAY_RESULTS}::text[], result))`;

/** A row's event and owner, by the names that each table has for them. */
const KEYS = { events: ['id', 'source_id'], deliveries: ['event_id', 'endpoint_id'] };

/**
 * Reads the runs from a replay's rows, so that a few are found at once among a million others. With a left join the
 * planner must begin at those rows. The run's `where` has to leave out what has been deleted since.
 */
export function fromReplayRows(runs: Omit<Runs, 'states'>, { replayId, replayResult }: InReplay): Runs {
  const [event, owner] = KEYS[runs.table].map((name) => Prisma.raw(name));
  const rows = Prisma.sql`
    (SELECT event_id AS ${event}, owner_id AS ${owner}, result FROM replay_rows WHERE replay_id = ${replayId}) listed
    LEFT JOIN ${Prisma.raw(runs.table)} USING (${event}, ${owner})`;
  return { ...runs, states: replayResult ? [replayResult] : REPLAY_RESULTS, from: { rows, state: 'result' } };
}

/** An event that went to several endpoints has a row for each. Expects the table as `event`. */
export function eventHasResult({ replayId, replayResult }: InReplay): Prisma.Sql {
  return allOf(
    replayResult &&
      Prisma.sql`(SELECT ${RESULT_PLACE} FROM replay_rows WHERE replay_id = ${replayId} AND event_id = event.id)
        = ${REPLAY_RESULTS.indexOf(replayResult) + 1}`,
  );
}
