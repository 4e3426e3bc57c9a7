import { z } from 'zod';
import { decodeHead } from '../payloads/message';
import { hasRole } from '../tenancy/roles';
import type { Tenant } from '../tenancy/tenant';
import { headersFor, withoutQueryValues } from '../tenancy/withhold';

export const shownHeadFields = {
  headers: z.record(z.string(), z.string()),
  path: z
    .string()
    .nullable()
    .describe("The sub-path and query that followed the relay URL. A viewer does not get the query's values."),
};

export type ShownHead = z.output<z.ZodObject<typeof shownHeadFields>>;

/** The stored headers and path of an event or a rejection, as far as this tenant may see them. */
export function shownHead(tenant: Tenant, stored: string): ShownHead {
  const { headers, path } = decodeHead(stored);
  if (path === undefined || hasRole(tenant, 'member'))
    return { headers: headersFor(tenant, headers), path: path ?? null };
  // A proxy may copy the URL, or its query alone, into a header such as X-Original-URI.
  const query = /\?(.+)/s.exec(path)?.[1];
  for (const name in headers) {
    const value = headers[name]!;
    headers[name] = value === query ? '***' : withoutQueryValues(value);
  }
  return { headers: headersFor(tenant, headers), path: headersFor(tenant, { path: withoutQueryValues(path) }).path! };
}
