import { z } from 'zod';
import { Prisma, transaction, type Database } from './database';
import { idFloor } from '../ids';

/** Joins the conditions that apply with AND. */
export function allOf(...conditions: (Prisma.Sql | '' | 0 | false | undefined)[]): Prisma.Sql {
  return Prisma.join([Prisma.sql`true`, ...conditions.filter((condition) => !!condition)], ' AND ');
}

// With pages free, the plan that visits the fewest rows wins. Zero also turns a feature off.
const SET_PLANNER = Prisma.sql`
  SELECT set_config(name, '0', true) FROM unnest(ARRAY[
    'jit', 'enable_seqscan', 'enable_bitmapscan', 'enable_hashjoin', 'enable_mergejoin', 'random_page_cost', 'seq_page_cost']) name`;

/**
 * Runs reads that were written to walk an index, in `outer` or else in a transaction of their own. Statistics cannot
 * tell a full range of an index from an empty one, and would now and then choose to read a table or compile a plan.
 */
export function byIndex<Result>(read: (tx: Database) => Promise<Result>, outer?: Database): Promise<Result> {
  const run = async (tx: Database): Promise<Result> => {
    await tx.$executeRaw(SET_PLANNER);
    return read(tx);
  };
  return outer ? run(outer) : transaction(run);
}

/** What follows SELECT or PERFORM to limit each wait for a lock, until the commit. `ms` is SQL, and may be null. */
export const lockTimeoutOf = (ms: string): string =>
  `set_config('lock_timeout', ${ms}::text, true) WHERE ${ms} IS NOT NULL`;

export async function setLockTimeout(ms: number | undefined, tx: Database): Promise<void> {
  if (ms) await tx.$executeRawUnsafe(`SELECT ${lockTimeoutOf('$1::int')}`, ms);
}

const EXPECTED_TIME = { error: 'a time such as 2027-01-31T18:00:00Z' };
// PostgreSQL has no year 0, and does not read the sign that ISO 8601 puts before a fifth digit.
const moment = z.iso
  .datetime({ offset: true, abort: true, ...EXPECTED_TIME })
  .refine((time) => /^(?!0000)\d/.test(new Date(time).toISOString()), EXPECTED_TIME);

export const timeRangeFields = {
  from: moment.optional().describe('Received at this time or later.'),
  to: moment.optional().describe('Received before this time.'),
};

/** An event's id holds the time it was received, so a range of times is a range of any index on that id. */
export function receivedWithin(eventId: Prisma.Sql, { from, to }: { from?: string; to?: string }): Prisma.Sql {
  return allOf(
    from && Prisma.sql`${eventId} >= ${idFloor('evt', new Date(from))}`,
    to && Prisma.sql`${eventId} < ${idFloor('evt', new Date(to))}`,
  );
}
