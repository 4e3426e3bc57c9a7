import { z } from 'zod';
import { valuePath } from '../payloads/path-schema';
import type { Database, Row } from '../platform/db/database';
import { found } from '../platform/errors';
import { idSchema, lineOfText } from '../platform/input';
import { overlapFields, overlapsOf } from '../platform/crypto/rotating-secret';
import type { Tenant } from '../tenancy/tenant';
import { authInput } from './auth';
import { customHeadersSchema, headerSpellings } from './custom-headers';
import { filterFields, type Condition } from './filter';
import { shownUrl } from './sealed-url';

export const endpointSchema = z.object({
  id: z.string(),
  name: z.string().nullable(),
  url: z.string().describe('A viewer gets only its host.'),
  sourceIds: z.array(z.string()),
  ...filterFields,
  orderingKey: z.string().nullable(),
  headerNames: z.array(z.string()).describe('Of the custom headers, in lower case. Their values are secrets.'),
  headerSpellings: z.array(z.string()).describe('The same names as they are sent.'),
  auth: z
    .object({ type: z.literal('basic') })
    .nullable()
    .describe('The user name and password are secrets.'),
  forwardPath: z.boolean(),
  successStatuses: z.array(z.int()),
  rateLimit: z.int().nullable(),
  concurrencyLimit: z.int().nullable(),
  failingSince: z.date().nullable().describe('Every attempt since then has failed.'),
  pausedAt: z.date().nullable(),
  pauseReason: z
    .enum(['user', 'failing', 'suspended'])
    .nullable()
    .describe('failing: it had only failed for five days. suspended: its workspace is.'),
  ...overlapFields,
  createdAt: z.date(),
});
export const endpointWithSecretSchema = endpointSchema.extend({ secret: z.string() });

export type Endpoint = z.output<typeof endpointSchema>;
export type EndpointWithSecret = z.output<typeof endpointWithSecretSchema>;
export type EndpointRow = Row.Endpoint & { subscriptions: { sourceId: string }[]; state: Row.EndpointState | null };

function listOrNull<Item, Given>(list: z.ZodType<Item[], Given[]>): z.ZodType<Item[], Given[] | null> {
  return list.nullable().transform((items) => items ?? []);
}

const MOST_SUCCESS_STATUSES = 50;

export const endpointFields = {
  name: lineOfText(100).nullable().optional(),
  url: lineOfText(2000),
  sourceIds: z.array(idSchema).min(1).max(250),
  eventTypes: listOrNull(filterFields.eventTypes).optional(),
  conditions: listOrNull(filterFields.conditions).optional(),
  orderingKey: valuePath
    .nullable()
    .optional()
    .describe('Events with the same value at this path go one at a time, in order.'),
  headers: customHeadersSchema.optional(),
  auth: authInput.nullable().optional(),
  forwardPath: z.boolean().optional().describe('Append the sub-path and query that came after the relay URL.'),
  successStatuses: listOrNull(z.array(z.int().min(200).max(599)).max(MOST_SUCCESS_STATUSES))
    .transform((statuses) => [...new Set(statuses)].sort())
    .optional()
    .describe('Status codes that count as delivered, besides 2xx.'),
  rateLimit: z.int().min(1).max(10_000).nullable().optional().describe('Attempts a second.'),
  concurrencyLimit: z.int().min(1).max(128).nullable().optional().describe('Attempts at once.'),
};

export const withRelations = {
  state: true,
  subscriptions: { where: { source: { deletedAt: null } }, select: { sourceId: true }, orderBy: { sourceId: 'asc' } },
} as const;

export function toEndpoint(tenant: Tenant, row: EndpointRow): Endpoint {
  const spellings = headerSpellings(row);
  return {
    id: row.id,
    name: row.name,
    url: shownUrl(tenant, row),
    sourceIds: row.subscriptions.map(({ sourceId }) => sourceId),
    eventTypes: row.eventTypes,
    conditions: row.conditions as Condition[],
    orderingKey: row.orderingKey,
    headerNames: spellings.map((name) => name.toLowerCase()),
    headerSpellings: spellings,
    auth: row.auth ? { type: 'basic' } : null,
    forwardPath: row.forwardPath,
    successStatuses: row.successStatuses,
    rateLimit: row.rateLimit,
    concurrencyLimit: row.concurrencyLimit,
    failingSince: row.state?.failingSince ?? null,
    pausedAt: row.pausedAt,
    pauseReason: row.pauseReason as Endpoint['pauseReason'],
    ...overlapsOf(row),
    createdAt: row.createdAt,
  };
}

export async function findEndpointRow({ workspaceId }: Tenant, id: string, database: Database): Promise<EndpointRow> {
  const where = { id, workspaceId, deletedAt: null };
  return found(await database.endpoint.findFirst({ where, include: withRelations }), 'endpoint');
}

/** The rows that subscribe an endpoint to these sources, all of which must be the workspace's. */
export async function subscriptionsTo(
  { workspaceId }: Tenant,
  ids: string[],
  tx: Database,
): Promise<{ sourceId: string }[]> {
  const sources = await tx.source.findMany({
    where: { id: { in: ids }, workspaceId, deletedAt: null },
    select: { id: true },
  });
  return [...new Set(ids)].map((id) => ({
    sourceId: found(
      sources.find((source) => source.id === id),
      'source',
    ).id,
  }));
}
