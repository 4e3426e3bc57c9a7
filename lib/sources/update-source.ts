import { z } from 'zod';
import { transaction, type Prisma, type Row } from '../platform/database';
import { newToken } from '../platform/ids';
import { parseInput } from '../platform/input';
import { overlapInput, rotatedSecrets } from '../platform/rotating-secret';
import type { Tenant } from '../tenancy/tenant';
import { reviseSources } from './revise-sources';
import { findSourceRow, sourceFields, sourceSecret, toSource, type Source, type SourceWithSecret } from './source';

export const updateSourceInput = z.strictObject(sourceFields).partial();
export const rotateSourceSecretInput = z.strictObject({ secret: sourceSecret.optional(), ...overlapInput });

function change(tenant: Tenant, id: string, changesTo: (row: Row.Source) => Prisma.SourceUpdateInput): Promise<Source> {
  return transaction(async (tx) => {
    await reviseSources(tenant, tx);
    const data = changesTo(await findSourceRow(tenant, id, tx));
    return toSource(await tx.source.update({ where: { id }, data }));
  });
}

/** A secret given here replaces the old one at once. */
export async function updateSource(
  tenant: Tenant,
  id: string,
  input: z.input<typeof updateSourceInput>,
): Promise<Source> {
  const { secret, ...fields } = parseInput(updateSourceInput, input);
  return change(tenant, id, (row) => ({ ...fields, ...(secret && rotatedSecrets(row, secret, 0)) }));
}

export async function rotateSourceSecret(
  tenant: Tenant,
  id: string,
  input: z.input<typeof rotateSourceSecretInput>,
): Promise<SourceWithSecret> {
  const { secret = newToken(), overlap } = parseInput(rotateSourceSecretInput, input);
  return { ...(await change(tenant, id, (row) => rotatedSecrets(row, secret, overlap))), secret };
}

/** For a relay URL that leaked. The old one answers 404 from now on. */
export function replaceRelayUrl(tenant: Tenant, id: string): Promise<Source> {
  return change(tenant, id, () => ({ token: newToken() }));
}

/** The row stays, so that its events remain readable and their deliveries can still be signed. */
export async function deleteSource(tenant: Tenant, id: string): Promise<void> {
  await change(tenant, id, () => ({ deletedAt: new Date() }));
}
