import { z } from 'zod';
import { deliveryFilterSchema } from '../logs/delivery-filter';
import { eventFilterSchema } from '../logs/event-filter';
import { countInSteps } from '../platform/db/count-in-steps';
import { Prisma, type Row } from '../platform/db/database';
import { allOf } from '../platform/db/sql';
import { idSchema } from '../platform/input';
import { REPLAY_RESULTS } from '../queue/replay-rows';
import { countResults, resultsSchema, rowsOf } from './count-results';

const deliveries = deliveryFilterSchema.default({});
const events = eventFilterSchema.default({});

export const replayInput = z.discriminatedUnion(
  'action',
  [
    z
      .strictObject({ action: z.literal('retry'), filter: deliveries })
      .describe(
        'One extra attempt for each retrying or failed delivery, or for those of the status that the filter names. Among `ids`, cancelled ones too.',
      ),
    z
      .strictObject({ action: z.literal('cancel'), filter: deliveries })
      .describe('Cancels pending and retrying deliveries.'),
    z
      .strictObject({ action: z.literal('dismiss'), filter: deliveries })
      .describe('Gives up on failed deliveries, which become cancelled.'),
    z
      .strictObject({ action: z.literal('release'), filter: events })
      .describe("Sends held events, or unrouted or skipped ones if the filter says so, to their sources' endpoints."),
    z
      .strictObject({ action: z.literal('discard'), filter: events })
      .describe('Gives up on held and unrouted events, which become cancelled.'),
    z
      .strictObject({
        action: z.literal('send'),
        filter: events,
        endpointId: idSchema,
        ignoreFilters: z.boolean().default(false),
      })
      .describe(
        'Sends past events to an endpoint that has not had them. Its own filter applies, unless that is ignored. Failed and cancelled events are sent if `ids` or `status` names them.',
      ),
  ],
  { error: 'retry, cancel, dismiss, release, discard or send' },
);

/** `recover` is Relevo's own: the extra attempt for what failed before an endpoint came back. */
export type ReplayRequest =
  z.output<typeof replayInput> | { action: 'recover'; filter: { endpointId: string }; recoveredAt: string };

export const replaySchema = z.object({
  id: z.string(),
  action: z.enum(['retry', 'cancel', 'dismiss', 'release', 'discard', 'send', 'recover']),
  endpointId: z.string().nullable(),
  status: z.enum(['running', 'done', 'cancelled']),
  total: z.int().describe('It grows as the replay goes on, if there was too much to count at the start.'),
  done: z.int().describe('How many have been dealt with. For an attempt, whatever its result.'),
  rows: z.enum(['events', 'deliveries']).describe('What it counts. That list takes `replayId` and `replayResult`.'),
  results: resultsSchema.nullable().describe('Of the rows that it has taken up. Null if it began under 0.1.0.'),
  links: z
    .record(z.enum(REPLAY_RESULTS), z.string())
    .describe('For each result, the list of its rows: a path under /api/v1.'),
  createdAt: z.date(),
  finishedAt: z.date().nullable(),
});
export type Replay = z.output<typeof replaySchema>;

export const requestOf = (row: Row.Replay): ReplayRequest => row.request as ReplayRequest;

export const makesDeliveries = ({ action }: { action: string }): boolean => action === 'release' || action === 'send';

type Waiting = { order?: 'ASC' | 'DESC'; where?: Prisma.Sql };

/**
 * Selects the deliveries that a replay has waiting, by event. It is worded as deliveries_of_replay_idx is, and
 * `= ANY` keeps the replay in the ORDER BY, which only that index can then supply.
 */
export function waitingFor(replayId: Prisma.Sql, { order = 'ASC', where }: Waiting = {}): Prisma.Sql {
  return Prisma.sql`
    SELECT event_id AS "eventId", endpoint_id AS "endpointId" FROM deliveries
    WHERE coalesce(replay_id, '') = ANY(ARRAY[${replayId}::text]) AND coalesce(replay_id, '') <> '' AND ${allOf(where)}
    ORDER BY ${Prisma.raw(`coalesce(replay_id, '') ${order}, event_id ${order}, endpoint_id ${order}`)}`;
}

/** How many of the replay's deliveries, or for a release its events, still wait for an attempt. */
async function countWaiting({ id, action }: Row.Replay): Promise<number> {
  const [lastEvent, lastEndpoint] = [1, 2].map((part) => Prisma.raw(`split_part(run.after, ' ', ${part})`));
  const where = Prisma.sql`(event_id, endpoint_id) > (${lastEvent}, ${lastEndpoint})`;
  const parts = countInSteps<'waiting', { events: number }>({
    owners: Prisma.sql`SELECT ${id}::text AS id`,
    states: ['waiting'],
    rows: Prisma.sql`SELECT "eventId", "eventId" || ' ' || "endpointId" AS key FROM (${waitingFor(Prisma.sql`run.owner`, { where })}) waiting`,
    // A step can end within an event.
    columns: Prisma.sql`count(DISTINCT "eventId") FILTER (WHERE "eventId" <> ${lastEvent}) AS events`,
  });
  let waiting = 0;
  for await (const { count, events } of parts) waiting += action === 'release' ? events : count;
  return waiting;
}

export async function toReplay(row: Row.Replay): Promise<Replay> {
  const { id, total, taken, createdAt, cancelledAt, finishedAt } = row;
  const request = requestOf(row);
  const waiting = finishedAt ? 0 : await countWaiting(row);
  const isDone = row.isAllTaken && waiting === 0;
  const rows = rowsOf(row.action);
  const links = REPLAY_RESULTS.map((result) => [result, `/${rows}?replayId=${id}&replayResult=${result}`]);
  return {
    id,
    action: request.action,
    endpointId: ('endpointId' in request ? request : (request.filter as { endpointId?: string })).endpointId ?? null,
    status: cancelledAt ? 'cancelled' : isDone ? 'done' : 'running',
    total,
    done: Math.max(0, taken - waiting),
    rows,
    // After the count of what waits, so that a replay which is done has all its results.
    results: await countResults(row),
    links: Object.fromEntries(links) as Replay['links'],
    createdAt,
    finishedAt,
  };
}
