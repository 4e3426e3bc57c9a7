import { z } from 'zod';
import { Prisma } from './database';
import { idFloor } from './ids';

/** Joins the conditions that apply with AND. */
export function allOf(...conditions: (Prisma.Sql | '' | 0 | false | undefined)[]): Prisma.Sql {
  return Prisma.join([Prisma.sql`true`, ...conditions.filter((condition) => !!condition)], ' AND ');
}

/** Which of the matching rows to read: without a limit, all. */
export type Stretch = { order?: 'ASC' | 'DESC'; cursor?: string; limit?: number };

const moment = z.iso.datetime({ offset: true, error: 'a time such as 2027-01-31T18:00:00Z' });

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
