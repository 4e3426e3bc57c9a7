import { z } from 'zod';
import { decrypt, ifReadable } from '../platform/crypto/encryption';
import { db, type Prisma, type Row } from '../platform/db/database';
import { RequestError } from '../platform/errors';
import { newToken } from '../platform/ids';
import { parseInput } from '../platform/input';
import { endOverlapInput, overlapInput, withOverlapEnded, rotatedSecrets } from '../platform/crypto/rotating-secret';
import { providerOf } from '../providers/providers';
import { audited, authorize, type AuditDetails } from '../tenancy/audited';
import type { AuditedAction } from '../tenancy/audited-actions';
import { changes } from '../tenancy/changes';
import { lockWorkspace } from '../tenancy/memberships';
import type { Tenant } from '../tenancy/tenant';
import { checkProviderFields } from './provider-fields';
import { findSourceRow, sourceFields, sourceSecret, toSource, type RotatedSource, type Source } from './source';

export const updateSourceInput = z.strictObject(sourceFields).partial();
export const rotateSourceSecretInput = z.strictObject({ secret: sourceSecret.optional(), ...overlapInput });

function change(
  tenant: Tenant,
  action: AuditedAction,
  id: string,
  changesTo: (row: Row.Source, note: (details: AuditDetails) => void) => Prisma.SourceUpdateInput,
): Promise<Source> {
  return audited(tenant, action, id, async (tx, note) => {
    await lockWorkspace(tenant, tx);
    const data = changesTo(await findSourceRow(tenant, id, tx), note);
    return toSource(tenant, await tx.source.update({ where: { id }, data }));
  });
}

/** A secret given here replaces the current one at once. Overlaps under way last. */
export async function updateSource(
  tenant: Tenant,
  id: string,
  input: z.input<typeof updateSourceInput>,
): Promise<Source> {
  const { secret, ...fields } = parseInput(updateSourceInput, input);
  return change(tenant, 'source.update', id, (row, note) => {
    if (secret) note({ secret: secret === ifReadable(() => decrypt(row.secret, id)) ? 'unchanged' : 'replaced' });
    const { name, toleranceSeconds, idPath, typePath, timePath } = fields;
    note(changes(row, { name, toleranceSeconds, idPath, typePath, timePath }));
    return {
      ...fields,
      hmac: checkProviderFields(row, { ...fields, secret }),
      ...(secret && { ...rotatedSecrets(row, secret, 0), awaitsSecret: false }),
    };
  });
}

/** Given the current secret there is nothing to rotate, and an overlap of zero ends the previous secrets. */
export async function rotateSourceSecret(
  tenant: Tenant,
  id: string,
  input: z.input<typeof rotateSourceSecretInput>,
): Promise<RotatedSource> {
  authorize(tenant, 'source.rotateSecret');
  const { secret: given, overlap } = parseInput(rotateSourceSecretInput, input);
  const secret = given ?? newToken();
  if (given && given === decrypt((await findSourceRow(tenant, id, db())).secret, id)) {
    const source = await (overlap === 0 ? endSourceOverlap(tenant, id, {}) : updateSource(tenant, id, {}));
    return { ...source, secret, isRotated: false };
  }
  const source = await change(tenant, 'source.rotateSecret', id, (row) => {
    // A secret of our making could not be entered at such a provider, whose events would be rejected after the overlap.
    if (!given && providerOf(row).issuedSecret) throw new RequestError(422, 'missing_field', { field: 'secret' });
    checkProviderFields(row, { secret });
    return { ...rotatedSecrets(row, secret, overlap), awaitsSecret: false };
  });
  return { ...source, secret, isRotated: true };
}

export async function endSourceOverlap(
  tenant: Tenant,
  id: string,
  input: z.input<typeof endOverlapInput>,
): Promise<Source> {
  const { previousSecret } = parseInput(endOverlapInput, input);
  return change(tenant, 'source.endOverlap', id, (row) => withOverlapEnded(row, previousSecret));
}

/** For a relay URL that leaked. The old one answers 404 from now on. */
export function replaceRelayUrl(tenant: Tenant, id: string): Promise<Source> {
  return change(tenant, 'source.replaceUrl', id, () => ({ token: newToken() }));
}

/** The row stays, so that its events remain readable and their deliveries can still be signed. */
export async function deleteSource(tenant: Tenant, id: string): Promise<void> {
  await change(tenant, 'source.delete', id, () => ({ deletedAt: new Date() }));
}
