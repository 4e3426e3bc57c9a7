import { z } from 'zod';
import { checkUrl } from '../egress/check-url';
import { transaction } from '../platform/database';
import { encrypt } from '../platform/encryption';
import { newId } from '../platform/ids';
import { parseInput } from '../platform/input';
import { newStandardSecret } from '../providers/standard-signature';
import { reviseSources } from '../sources/revise-sources';
import type { Tenant } from '../tenancy/tenant';
import { sealHeaders } from './custom-headers';
import { endpointFields, subscriptionsTo, toEndpoint, withRelations, type EndpointWithSecret } from './endpoint';

export const createEndpointInput = z.strictObject(endpointFields);

export async function createEndpoint(
  tenant: Tenant,
  input: z.input<typeof createEndpointInput>,
): Promise<EndpointWithSecret> {
  const { sourceIds, headers = {}, ...fields } = parseInput(createEndpointInput, input);
  const url = await checkUrl(fields.url);
  const id = newId('ep');
  const secret = newStandardSecret();

  return transaction(async (tx) => {
    await reviseSources(tenant, tx);
    const subscriptions = { create: await subscriptionsTo(tenant, sourceIds, tx) };
    const row = await tx.endpoint.create({
      data: {
        ...fields,
        id,
        workspaceId: tenant.workspaceId,
        url,
        secret: encrypt(secret, id),
        headers: sealHeaders(headers, id),
        subscriptions,
        state: { create: {} },
      },
      include: withRelations,
    });
    return { ...toEndpoint(row), secret };
  });
}
