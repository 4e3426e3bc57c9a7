import { notFound } from 'next/navigation';
import { currentTenant } from '../auth/current-viewer';
import { isRefusal } from '../platform/errors';
import { idFromPath } from '../platform/input';
import type { Tenant } from '../tenancy/tenant';

export type IdProps = { params: Promise<{ id: string }> };

/** Reads what a path's id names. An unknown id, or another workspace's, gives the not-found page. */
export async function loadById<Found>(
  { params }: IdProps,
  read: (tenant: Tenant, id: string) => Promise<Found>,
): Promise<Found> {
  const tenant = await currentTenant();
  try {
    return await read(tenant, idFromPath((await params).id));
  } catch (error) {
    if (isRefusal(error) && error.status === 404) notFound();
    throw error;
  }
}
