import { z } from 'zod';
import { checkUrl } from '../egress/check-url';
import { encrypt } from '../platform/crypto/encryption';
import { newId } from '../platform/ids';
import { parseInput } from '../platform/input';
import { newStandardSecret } from '../providers/standard-signature';
import { audited, authorize } from '../tenancy/audited';
import { checkRoomFor } from '../tenancy/check-room';
import type { Tenant } from '../tenancy/tenant';
import { refuseIfSuspended } from '../tenancy/workspace';
import { withCredentials } from './credentials';
import { endpointFields, subscriptionsTo, toEndpoint, withRelations, type EndpointWithSecret } from './endpoint';
import { refuseSignedHeaders } from './signed-headers';

export const createEndpointInput = z.strictObject(endpointFields);

export async function createEndpoint(
  tenant: Tenant,
  input: z.input<typeof createEndpointInput>,
): Promise<EndpointWithSecret> {
  authorize(tenant, 'endpoint.create');
  const { url: typed, sourceIds, headers, auth, ...fields } = parseInput(createEndpointInput, input);
  const url = await checkUrl(typed);
  const id = newId('ep');
  const secret = newStandardSecret();

  return audited(tenant, 'endpoint.create', id, async (tx) => {
    await checkRoomFor(tenant, 'endpoint', tx);
    await refuseIfSuspended(tenant, tx);
    const subscriptions = { create: await subscriptionsTo(tenant, sourceIds, tx) };
    await refuseSignedHeaders(tenant, { names: Object.keys(headers ?? {}), sourceIds, field: 'headers' }, tx);
    const row = await tx.endpoint.create({
      data: {
        ...fields,
        id,
        workspaceId: tenant.workspaceId,
        ...withCredentials({ id, url, sealedUrl: null, auth: null, headers: null }, { url, auth, headers }),
        secret: encrypt(secret, id),
        subscriptions,
        state: { create: {} },
      },
      include: withRelations,
    });
    return { ...toEndpoint(tenant, row), secret };
  });
}
