import { db, Prisma } from '../platform/db/database';
import { DAY } from '../platform/duration';
import { formatPath } from '../payloads/path';
import { payloadOf } from '../payloads/payload';
import { providerOf } from '../providers/providers';
import { readTime } from '../payloads/read-time';
import { findSourceRow } from '../sources/source';
import type { Tenant } from '../tenancy/tenant';
import { ROUTINGS } from './event';
import { readEventMessage } from './read-event-body';

const MAX_SUGGESTIONS = 5;
/** The index does not tell test events apart, and a script can store any number. */
const MOST_TESTS_PASSED = 1000;
const YEAR_2000 = Date.UTC(2000, 0);
const OLDEST_UNIX_TIME = 30 * DAY;

export type SourceInspection = { lastEventAt: Date; hasTime: boolean; suggestedTimePaths: string[] };

/** Any phone number or amount reads as Unix time, so a number counts only if it is close to the event's arrival. */
function looksLikeTime(value: unknown, key: string, receivedAt: number): boolean {
  const time = readTime(value);
  if (typeof time !== 'number' || /id$|phone|mobile/i.test(key)) return false;
  const isNumber = !Number.isNaN(Number(value));
  return time < receivedAt + DAY && time > (isNumber ? receivedAt - OLDEST_UNIX_TIME : YEAR_2000);
}

function* timePaths(value: unknown, receivedAt: number, path: string[] = []): Generator<string> {
  if (looksLikeTime(value, path.at(-1) ?? '', receivedAt)) yield formatPath(path);
  if (typeof value !== 'object' || !value || Array.isArray(value) || path.length === 3) return;
  for (const [key, inner] of Object.entries(value)) yield* timePaths(inner, receivedAt, [...path, key]);
}

/** A query for the source's latest event that is no test: its id and "receivedAt". */
export function lastEventSql(sourceId: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    SELECT id, received_at AS "receivedAt" FROM unnest(${ROUTINGS}::text[]) wanted, LATERAL (
      SELECT * FROM (
        SELECT * FROM events WHERE source_id = ${sourceId} AND routing = ANY(ARRAY[wanted])
        ORDER BY routing DESC, id DESC LIMIT ${MOST_TESTS_PASSED}) latest
      WHERE NOT is_test LIMIT 1) newest
    ORDER BY id DESC LIMIT 1`;
}

async function lastEventOf(sourceId: string): Promise<{ id: string; receivedAt: Date } | undefined> {
  const [event] = await db().$queryRaw<{ id: string; receivedAt: Date }[]>(lastEventSql(Prisma.sql`${sourceId}`));
  return event;
}

/** What the source's latest real event shows: whether its age can be checked and, if not, which fields might tell it. */
export async function inspectSource(tenant: Tenant, id: string): Promise<SourceInspection | null> {
  const source = await findSourceRow(tenant, id, db());
  const event = await lastEventOf(id);
  const message = event && (await readEventMessage(event.id));
  if (!message) return null;

  const hasTime = providerOf(source).read(message, source).time !== undefined;
  const paths = hasTime ? [] : [...timePaths(payloadOf(message).fields, event.receivedAt.getTime())];
  const suggestedTimePaths = paths.slice(0, MAX_SUGGESTIONS);
  return { lastEventAt: event.receivedAt, hasTime, suggestedTimePaths };
}
