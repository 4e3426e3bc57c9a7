import { z } from 'zod';
import { checkUrl } from '../egress/check-url';
import type { Database, Prisma } from '../platform/db/database';
import { parseInput } from '../platform/input';
import { endOverlapInput, overlapInput, rotatedSecrets, withOverlapEnded } from '../platform/crypto/rotating-secret';
import { newStandardSecret } from '../providers/standard-signature';
import { audited, authorize } from '../tenancy/audited';
import type { AuditedAction } from '../tenancy/audited-actions';
import { changes } from '../tenancy/changes';
import { lockWorkspace } from '../tenancy/memberships';
import type { Tenant } from '../tenancy/tenant';
import { withCredentials } from './credentials';
import {
  endpointFields,
  findEndpointRow,
  subscriptionsTo,
  toEndpoint,
  withRelations,
  type Endpoint,
  type EndpointRow,
  type EndpointWithSecret,
} from './endpoint';
import { refuseNewSignedHeaders } from './signed-headers';

export const updateEndpointInput = z.strictObject(endpointFields).partial();
export const rotateEndpointSecretInput = z.strictObject(overlapInput);

/** The plain settings that every role may read. */
function auditedSettings(row: EndpointRow): Record<string, string | number | string[] | null> {
  const { name, url, eventTypes, orderingKey, rateLimit, concurrencyLimit } = row;
  return { name, host: new URL(url).host, eventTypes, orderingKey, rateLimit, concurrencyLimit };
}

export function changeEndpoint(
  tenant: Tenant,
  action: AuditedAction,
  id: string,
  changesTo: (row: EndpointRow, tx: Database) => Prisma.EndpointUpdateInput | Promise<Prisma.EndpointUpdateInput>,
): Promise<Endpoint> {
  return audited(tenant, action, id, async (tx, note) => {
    await lockWorkspace(tenant, tx);
    const before = await findEndpointRow(tenant, id, tx);
    const data = await changesTo(before, tx);
    const after = await tx.endpoint.update({ where: { id }, data, include: withRelations });
    note(changes(auditedSettings(before), auditedSettings(after)));
    return toEndpoint(tenant, after);
  });
}

/** A new URL also applies to the retries that are still waiting. */
export async function updateEndpoint(
  tenant: Tenant,
  id: string,
  input: z.input<typeof updateEndpointInput>,
): Promise<Endpoint> {
  authorize(tenant, 'endpoint.update');
  const { url: typed, sourceIds, headers, auth, ...fields } = parseInput(updateEndpointInput, input);
  const url = typed && (await checkUrl(typed));
  return changeEndpoint(tenant, 'endpoint.update', id, async (row, tx) => {
    await refuseNewSignedHeaders(tenant, row, { headers, sourceIds }, tx);
    return {
      ...fields,
      ...withCredentials(row, { url, auth, headers }),
      subscriptions: sourceIds && { deleteMany: {}, create: await subscriptionsTo(tenant, sourceIds, tx) },
    };
  });
}

/** During the overlap each attempt carries a signature for each valid secret. */
export async function rotateEndpointSecret(
  tenant: Tenant,
  id: string,
  input: z.input<typeof rotateEndpointSecretInput>,
): Promise<EndpointWithSecret> {
  const { overlap } = parseInput(rotateEndpointSecretInput, input);
  const secret = newStandardSecret();
  return {
    ...(await changeEndpoint(tenant, 'endpoint.rotateSecret', id, (row) => rotatedSecrets(row, secret, overlap))),
    secret,
  };
}

export async function endEndpointOverlap(
  tenant: Tenant,
  id: string,
  input: z.input<typeof endOverlapInput>,
): Promise<Endpoint> {
  const { previousSecret } = parseInput(endOverlapInput, input);
  return changeEndpoint(tenant, 'endpoint.endOverlap', id, (row) => withOverlapEnded(row, previousSecret));
}
