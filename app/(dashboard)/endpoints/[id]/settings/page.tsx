import type { ReactNode } from 'react';
import { EndpointPage } from '@/components/endpoints/endpoint-page';
import { EndpointSettings } from '@/components/endpoints/endpoint-settings';
import { HeadersCard } from '@/components/endpoints/headers-card';
import { DeleteCard } from '@/components/shell/delete-card';
import { titleOf } from '@/components/shell/page';
import { deleteEndpointAction } from '@/lib/entry/actions/endpoints';
import { loadById, type IdProps } from '@/lib/entry/dashboard/load-by-id';
import { getEndpoint } from '@/lib/endpoints/read-endpoints';

export const generateMetadata = titleOf('endpoints');

export default async function EndpointSettingsPage(props: IdProps): Promise<ReactNode> {
  const endpoint = await loadById(props, getEndpoint);
  return (
    <EndpointPage endpoint={endpoint} tab="settings">
      <EndpointSettings endpoint={endpoint} />
      <HeadersCard endpoint={endpoint} />
      <DeleteCard of="endpoints" id={endpoint.id} action={deleteEndpointAction} />
    </EndpointPage>
  );
}
