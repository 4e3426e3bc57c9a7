import { z } from 'zod';
import { knownTimeZone } from '../i18n/locale';
import { db, Prisma } from '../platform/db/database';
import { DAY, HOUR, MINUTE } from '../platform/duration';
import { idSchema, lineOfText, oneOf, parseInput } from '../platform/input';
import { byIndex } from '../platform/db/sql';
import type { Tenant } from '../tenancy/tenant';
import { MINUTES_KEPT } from './merge-old-minutes';

export const PERIODS = ['hour', 'day', 'week', 'month'] as const;
export type Period = (typeof PERIODS)[number];

const BUCKETS: Record<Period, { width: number; count: number }> = {
  hour: { width: 2 * MINUTE, count: 30 },
  day: { width: HOUR, count: 24 },
  week: { width: 6 * HOUR, count: 28 },
  month: { width: DAY, count: 30 },
};

/** The most totals that one statement reads. */
const STEP_ROWS = 20_000;

export const trafficInput = z.strictObject({
  period: oneOf(PERIODS).default('day').describe('A month is 30 days.'),
  endpointId: idSchema.optional().describe('Only its attempts, and the events of its sources.'),
  timeZone: lineOfText(100)
    .refine((zone) => knownTimeZone(zone).toLowerCase() === zone.toLowerCase(), {
      error: 'a time zone such as America/Bogota',
    })
    .default('UTC')
    .describe('Days begin at its midnight, to the nearest hour.'),
});

const figuresSchema = z.object({
  from: z.date(),
  to: z.date(),
  received: z.int().describe('Events.'),
  delivered: z.int().describe('Attempts that succeeded.'),
  retrying: z.int().describe("Attempts that failed, other than a delivery's last scheduled one."),
  failedAttempts: z.int().describe('All attempts that failed.'),
  failed: z.int().describe('Deliveries that ran out of retries, or that no retry could help.'),
  successRate: z.number().nullable().describe('Of attempts, from 0 to 1.'),
  averageMs: z.number().nullable().describe('Of an attempt.'),
  slowestMs: z.int().nullable(),
});
export const trafficSchema = z.object({
  total: figuresSchema,
  buckets: z.array(figuresSchema).describe('Oldest first.'),
});

export type Figures = z.output<typeof figuresSchema>;
export type Traffic = z.output<typeof trafficSchema>;

/** A bucket of null is the whole period. */
type Sums = {
  bucket: number | null;
  received: number;
  succeeded: number;
  errors: number;
  unsent: number;
  failed: number;
  ms: number;
  slowest: number;
};

function startOfLastBucket(width: number, timeZone: string): number {
  const unit = Math.min(width, HOUR);
  const start = Math.floor(Date.now() / unit) * unit;
  const hour = Number(new Intl.DateTimeFormat('en', { timeZone, hour: 'numeric', hourCycle: 'h23' }).format(start));
  return start - (width > HOUR ? (hour * HOUR) % width : 0);
}

function figuresOf(from: number, to: number, sums?: Sums): Figures {
  const { received = 0, succeeded = 0, errors = 0, failed = 0, unsent = 0, ms = 0, slowest = 0 } = sums ?? {};
  const attempts = succeeded + errors;
  return {
    from: new Date(from),
    to: new Date(to),
    received,
    delivered: succeeded,
    retrying: errors - (failed - unsent),
    failedAttempts: errors,
    failed,
    successRate: attempts ? succeeded / attempts : null,
    averageMs: attempts ? ms / attempts : null,
    slowestMs: attempts ? slowest : null,
  };
}

function addTo(total: Sums, { slowest, ...sums }: Sums): void {
  for (const name of ['received', 'succeeded', 'errors', 'unsent', 'failed', 'ms'] as const) total[name] += sums[name];
  total.slowest = Math.max(total.slowest, slowest);
}

/** The workspace's sources and endpoints, or one endpoint with its sources. */
async function ownersOf(workspaceId: string, endpointId: string | undefined): Promise<string[]> {
  // A deleted source keeps its subscriptions, but is no longer one of the endpoint's.
  const ofEndpoint = endpointId ? { deletedAt: null, subscriptions: { some: { endpointId } } } : {};
  const sources = await db().source.findMany({ where: { workspaceId, ...ofEndpoint }, select: { id: true } });
  const endpoints = await db().endpoint.findMany({ where: { workspaceId, id: endpointId }, select: { id: true } });
  return [...sources, ...endpoints].map(({ id }) => id);
}

/** What happened over a period, from the running totals alone. */
export async function readTraffic({ workspaceId }: Tenant, input: z.input<typeof trafficInput> = {}): Promise<Traffic> {
  const { period, endpointId, timeZone } = parseInput(trafficInput, input);
  const { width, count } = BUCKETS[period];
  const end = startOfLastBucket(width, timeZone) + width;
  const start = end - count * width;
  const inPeriod = Prisma.sql`at >= ${new Date(start)}::timestamp AND at < ${new Date(end)}::timestamp`;

  const sumsOf = (owners: string[]): Promise<Sums[]> =>
    byIndex(
      (tx) => tx.$queryRaw<Sums[]>`
      SELECT bucket, sum(received)::float AS received, sum(succeeded)::float AS succeeded, sum(errors)::float AS errors, sum(failed_unsent)::float AS unsent,
        sum(failed)::float AS failed, sum(total_ms)::float AS ms, max(slowest_ms) AS slowest
      FROM (
        SELECT at, received, 0 AS succeeded, 0 AS errors, 0 AS failed, 0 AS failed_unsent, 0 AS total_ms, 0 AS slowest_ms
        FROM unnest(${owners}::text[]) id, LATERAL (SELECT * FROM source_counts WHERE source_id = id AND ${inPeriod} OFFSET 0) counts
        UNION ALL
        SELECT at, 0, succeeded, errors, failed, failed_unsent, total_ms, slowest_ms
        FROM unnest(${owners}::text[]) id, LATERAL (SELECT * FROM endpoint_counts WHERE endpoint_id = id AND ${inPeriod} OFFSET 0) counts
      ) counts, LATERAL (SELECT floor(date_part('epoch', at - ${new Date(start)}::timestamp) / ${width / 1000}::int)::int AS bucket) placed
      GROUP BY ROLLUP (bucket) HAVING count(*) > 0`,
    );
  const ownersPerStep = Math.floor(STEP_ROWS / ((end - start) / HOUR + MINUTES_KEPT / MINUTE));
  const sums = new Map<Sums['bucket'], Sums>();
  for (const owners = await ownersOf(workspaceId, endpointId); owners.length > 0;) {
    for (const row of await sumsOf(owners.splice(0, ownersPerStep))) {
      if (sums.has(row.bucket)) addTo(sums.get(row.bucket)!, row);
      else sums.set(row.bucket, row);
    }
  }
  return {
    total: figuresOf(start, end, sums.get(null)),
    buckets: Array.from({ length: count }, (_, index) =>
      figuresOf(start + index * width, start + (index + 1) * width, sums.get(index)),
    ),
  };
}
