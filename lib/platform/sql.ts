import { Prisma } from './database';

/** Joins the conditions that apply with AND. */
export function allOf(...conditions: (Prisma.Sql | '' | false | undefined)[]): Prisma.Sql {
  return Prisma.join([Prisma.sql`true`, ...conditions.filter((condition) => !!condition)], ' AND ');
}
