import type { ReactNode } from 'react';
import { EndpointPage } from '@/components/endpoints/endpoint-page';
import { EndpointRouting } from '@/components/endpoints/endpoint-routing';
import { titleOf } from '@/components/shell/page';
import { loadById, type IdProps } from '@/lib/entry/dashboard/load-by-id';
import { getEndpoint } from '@/lib/endpoints/read-endpoints';

export const generateMetadata = titleOf('endpoints');

export default async function EndpointRoutingPage(props: IdProps): Promise<ReactNode> {
  const endpoint = await loadById(props, getEndpoint);
  return (
    <EndpointPage endpoint={endpoint} tab="routing">
      <EndpointRouting endpoint={endpoint} />
    </EndpointPage>
  );
}
