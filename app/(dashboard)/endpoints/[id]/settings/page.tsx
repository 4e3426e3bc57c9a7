import type { ReactNode } from 'react';
import { DeleteEndpointCard } from '@/components/endpoints/delete-endpoint-card';
import { EndpointPage } from '@/components/endpoints/endpoint-page';
import { HeadersCard } from '@/components/endpoints/headers-card';
import { SettingsCard } from '@/components/endpoints/settings-card';
import { titleOf } from '@/components/shell/page';
import { loadById, type IdProps } from '@/lib/entry/dashboard/load-by-id';
import { readEndpointSettings } from '@/lib/entry/dashboard/stored-settings';
import { getEndpoint } from '@/lib/endpoints/read-endpoints';

export const generateMetadata = titleOf('endpoints');

export default async function EndpointSettingsPage(props: IdProps): Promise<ReactNode> {
  const [endpoint, settings] = await Promise.all([loadById(props, getEndpoint), loadById(props, readEndpointSettings)]);
  return (
    <EndpointPage endpoint={endpoint} tab="settings">
      <SettingsCard endpoint={settings} />
      <HeadersCard endpoint={settings} />
      <DeleteEndpointCard id={endpoint.id} />
    </EndpointPage>
  );
}
