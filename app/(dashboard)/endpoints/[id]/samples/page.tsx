import type { ReactNode } from 'react';
import { EndpointPage } from '@/components/endpoints/endpoint-page';
import { ReceiverSamples } from '@/components/endpoints/receiver-samples';
import { titleOf } from '@/components/shell/page';
import { loadById, type IdProps } from '@/lib/entry/dashboard/load-by-id';
import { readQuery, type QueryProps } from '@/lib/entry/dashboard/query';
import { getEndpoint } from '@/lib/endpoints/read-endpoints';

export const generateMetadata = titleOf('endpoints');

export default async function EndpointSamplesPage(props: IdProps & QueryProps): Promise<ReactNode> {
  const [endpoint, { sample }] = await Promise.all([loadById(props, getEndpoint), readQuery(props, 'sample')]);
  return (
    <EndpointPage endpoint={endpoint} tab="samples">
      <ReceiverSamples path={`/endpoints/${endpoint.id}/samples`} chosen={sample} />
    </EndpointPage>
  );
}
