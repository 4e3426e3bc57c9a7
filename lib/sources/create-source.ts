import { z } from 'zod';
import { db, type Database } from '../platform/database';
import { encrypt } from '../platform/encryption';
import { newId, newToken } from '../platform/ids';
import { oneOf, parseInput } from '../platform/input';
import { PROVIDER_NAMES } from '../providers/providers';
import type { Tenant } from '../tenancy/tenant';
import { sourceFields, toSource, type SourceWithSecret } from './source';

const DEFAULT_TOLERANCE_SECONDS = 300;

export const createSourceInput = z.strictObject({
  ...sourceFields,
  provider: oneOf(PROVIDER_NAMES).default('omnibuy'),
});

export async function createSource(
  { workspaceId }: Tenant,
  input: z.input<typeof createSourceInput>,
  database: Database = db(),
): Promise<SourceWithSecret> {
  const {
    secret = newToken(),
    toleranceSeconds = DEFAULT_TOLERANCE_SECONDS,
    ...fields
  } = parseInput(createSourceInput, input);
  const id = newId('src');
  const row = await database.source.create({
    data: { ...fields, id, workspaceId, toleranceSeconds, token: newToken(), secret: encrypt(secret, id) },
  });
  return { ...toSource(row), secret };
}
