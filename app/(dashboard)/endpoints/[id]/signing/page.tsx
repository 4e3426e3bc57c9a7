import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { EndpointPage } from '@/components/endpoints/endpoint-page';
import { OverlapList, RotateDialog } from '@/components/secrets/rotation';
import { titleOf } from '@/components/shell/page';
import { Card } from '@/components/ui/card';
import { SecretField } from '@/components/ui/copy';
import {
  endEndpointOverlapAction,
  revealEndpointSecretAction,
  rotateEndpointSecretAction,
} from '@/lib/entry/actions/endpoints';
import { loadById, type IdProps } from '@/lib/entry/dashboard/load-by-id';
import { readEndpointSettings } from '@/lib/entry/dashboard/stored-settings';
import { getEndpoint } from '@/lib/endpoints/read-endpoints';

export const generateMetadata = titleOf('endpoints');

export default async function EndpointSigningPage(props: IdProps): Promise<ReactNode> {
  const [t, endpoint, { secret }] = await Promise.all([
    getTranslations(),
    loadById(props, getEndpoint),
    loadById(props, readEndpointSettings),
  ]);
  const { id } = endpoint;
  return (
    <EndpointPage endpoint={endpoint} tab="signing">
      <Card
        title={t('endpoints.signing.title')}
        description={t('endpoints.signing.text')}
        actions={
          <RotateDialog id={id} action={rotateEndpointSecretAction} description={t('endpoints.signing.rotateText')} />
        }
      >
        <SecretField
          version={secret.version}
          label={t('fields.label.secret')}
          id={id}
          reveal={revealEndpointSecretAction}
        />
        <OverlapList owner={endpoint} end={endEndpointOverlapAction} />
      </Card>
    </EndpointPage>
  );
}
