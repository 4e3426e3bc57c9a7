import { z } from 'zod';
import type { Database, Row } from '../platform/database';
import { found } from '../platform/errors';
import { idSchema, lineOfText } from '../platform/input';
import { overlapEnd } from '../platform/rotating-secret';
import type { Tenant } from '../tenancy/tenant';

export const endpointSchema = z.object({
  id: z.string(),
  name: z.string().nullable(),
  url: z.string(),
  sourceIds: z.array(z.string()),
  pausedAt: z.date().nullable(),
  previousSecretExpiresAt: z.date().nullable(),
  createdAt: z.date(),
});
export const endpointWithSecretSchema = endpointSchema.extend({ secret: z.string() });

export type Endpoint = z.output<typeof endpointSchema>;
export type EndpointWithSecret = z.output<typeof endpointWithSecretSchema>;
export type EndpointRow = Row.Endpoint & { subscriptions: { sourceId: string }[] };

export const endpointFields = {
  name: lineOfText(100).nullable().optional(),
  url: lineOfText(2000),
  sourceIds: z.array(idSchema).min(1).max(250),
};

export const withSubscriptions = {
  subscriptions: { where: { source: { deletedAt: null } }, select: { sourceId: true }, orderBy: { sourceId: 'asc' } },
} as const;

export function toEndpoint(row: EndpointRow): Endpoint {
  return {
    id: row.id,
    name: row.name,
    url: row.url,
    sourceIds: row.subscriptions.map(({ sourceId }) => sourceId),
    pausedAt: row.pausedAt,
    previousSecretExpiresAt: overlapEnd(row),
    createdAt: row.createdAt,
  };
}

export async function findEndpointRow({ workspaceId }: Tenant, id: string, database: Database): Promise<EndpointRow> {
  const where = { id, workspaceId, deletedAt: null };
  return found(await database.endpoint.findFirst({ where, include: withSubscriptions }), 'endpoint');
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
