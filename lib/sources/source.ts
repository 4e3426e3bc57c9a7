import { z } from 'zod';
import { valuePath } from '../payloads/path-schema';
import type { Database, Row } from '../platform/db/database';
import { found } from '../platform/errors';
import { lineOfText } from '../platform/input';
import { overlapFields, overlapsOf } from '../platform/crypto/rotating-secret';
import { settings } from '../platform/settings';
import { hmacInput, hmacSettingsSchema, type HmacSettings } from '../providers/hmac-settings';
import { PROVIDER_NAMES, type ProviderName } from '../providers/providers';
import { hasRole } from '../tenancy/roles';
import type { Tenant } from '../tenancy/tenant';

export const sourceSchema = z.object({
  id: z.string(),
  name: z.string(),
  provider: z.enum(PROVIDER_NAMES),
  url: z.string().nullable().describe('The relay URL. Null for a viewer or a read-only key.'),
  toleranceSeconds: z.int().nullable().describe('Older events are held. Null turns the check off.'),
  idPath: z.string().nullable(),
  typePath: z.string().nullable(),
  timePath: z.string().nullable(),
  hmac: hmacSettingsSchema.nullable(),
  awaitsSecret: z.boolean().describe('The provider issues the secret, and it has not been given yet.'),
  ...overlapFields,
  createdAt: z.date(),
});
export const sourceWithSecretSchema = sourceSchema.extend({ secret: z.string() });
export const rotatedSourceSchema = sourceWithSecretSchema.extend({
  isRotated: z.boolean().describe('False if the given secret was the current one already.'),
});

export type RotatedSource = z.output<typeof rotatedSourceSchema>;
export type Source = z.output<typeof sourceSchema>;
export type SourceWithSecret = z.output<typeof sourceWithSecretSchema>;

export const sourceSecret = lineOfText(1000);

export const sourceFields = {
  name: lineOfText(100),
  secret: sourceSecret.optional(),
  toleranceSeconds: z
    .int()
    .min(1)
    .max(365 * 86_400)
    .nullable()
    .optional(),
  idPath: valuePath.nullable().optional(),
  typePath: valuePath.nullable().optional(),
  timePath: valuePath.nullable().optional(),
  hmac: hmacInput.optional().describe('For the provider hmac. What is left out stays as it is.'),
};

export function toSource(tenant: Tenant, row: Row.Source): Source {
  return {
    id: row.id,
    name: row.name,
    provider: row.provider as ProviderName,
    url: hasRole(tenant, 'member') ? `${settings().RELEVO_URL}/in/${row.token}` : null,
    toleranceSeconds: row.toleranceSeconds,
    idPath: row.idPath,
    typePath: row.typePath,
    timePath: row.timePath,
    hmac: row.hmac as HmacSettings | null,
    awaitsSecret: row.awaitsSecret,
    ...overlapsOf(row),
    createdAt: row.createdAt,
  };
}

export async function findSourceRow({ workspaceId }: Tenant, id: string, database: Database): Promise<Row.Source> {
  return found(await database.source.findFirst({ where: { id, workspaceId, deletedAt: null } }), 'source');
}
