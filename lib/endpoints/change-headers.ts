import { z } from 'zod';
import { ifReadable } from '../platform/crypto/encryption';
import { RequestError } from '../platform/errors';
import { lineOfText, parseInput } from '../platform/input';
import type { Headers } from '../payloads/message';
import type { Tenant } from '../tenancy/tenant';
import { withCredentials } from './credentials';
import { headerName, headerSpellings, openHeaders } from './custom-headers';
import type { Endpoint, EndpointRow } from './endpoint';
import { refuseSignedHeaders } from './signed-headers';
import { changeEndpoint } from './update-endpoint';

export const removeHeaderInput = z.strictObject({ name: lineOfText(100) });
export const setHeaderInput = removeHeaderInput.extend({
  value: lineOfText(4000),
  replace: z.boolean().default(true).describe('With false, a header of this name that exists is an error.'),
});

const isNamed = (name: string, typed: string): boolean => name.toLowerCase() === headerName(typed).toLowerCase();

function headersBesides(row: EndpointRow, name: string): Headers {
  const all = Object.entries(ifReadable(() => openHeaders(row)) ?? {});
  return Object.fromEntries(all.filter(([other]) => !isNamed(other, name)));
}

/** Adds one custom header or replaces its value, and leaves the others. */
export function setHeader(tenant: Tenant, id: string, input: z.input<typeof setHeaderInput>): Promise<Endpoint> {
  const { name, value, replace } = parseInput(setHeaderInput, input);
  return changeEndpoint(tenant, 'endpoint.update', id, async (row, tx) => {
    const existing = headerSpellings(row).find((other) => isNamed(other, name));
    if (existing && !replace) throw new RequestError(409, 'header_exists', { field: 'name', name: existing });
    const sourceIds = row.subscriptions.map(({ sourceId }) => sourceId);
    await refuseSignedHeaders(tenant, { names: [name], sourceIds, field: 'name' }, tx);
    return withCredentials(row, { headers: { ...headersBesides(row, name), [name]: value } });
  });
}

export function removeHeader(tenant: Tenant, id: string, input: z.input<typeof removeHeaderInput>): Promise<Endpoint> {
  const { name } = parseInput(removeHeaderInput, input);
  return changeEndpoint(tenant, 'endpoint.update', id, (row) =>
    withCredentials(row, { headers: headersBesides(row, name) }),
  );
}
