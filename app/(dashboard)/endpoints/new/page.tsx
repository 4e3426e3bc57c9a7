import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { AddressFields } from '@/components/endpoints/address-fields';
import { SourcesField } from '@/components/endpoints/sources-field';
import { Page, titleOf } from '@/components/shell/page';
import { Card } from '@/components/ui/card';
import { Form, Submit } from '@/components/ui/form';
import { createEndpointAction } from '@/lib/entry/actions/endpoints';
import { readQuery, type QueryProps } from '@/lib/entry/dashboard/query';
import { allEndpoints, allSources } from '@/lib/entry/dashboard/workspace';

export const generateMetadata = titleOf('endpoints');

/** The first endpoint takes every source. A later one takes the newest source that has none, or else the oldest. */
async function likelySources(): Promise<string[]> {
  const [sources, endpoints] = await Promise.all([allSources(), allEndpoints()]);
  const ids = sources.map(({ id }) => id);
  if (endpoints.length === 0) return ids;
  const connected = new Set(endpoints.flatMap(({ sourceIds }) => sourceIds));
  const waiting = ids.findLast((id) => !connected.has(id));
  return waiting ? [waiting] : ids.slice(0, 1);
}

export default async function NewEndpointPage(props: QueryProps): Promise<ReactNode> {
  const [t, { sourceId }, likely] = await Promise.all([
    getTranslations('endpoints'),
    readQuery(props, 'sourceId'),
    likelySources(),
  ]);
  return (
    <Page section="endpoints" title={t('new')} description={t('emptyText')}>
      {likely.length === 0 ? (
        <SourcesField chosen={[]} />
      ) : (
        <Card>
          <Form action={createEndpointAction} className="grid grid-cols-1 gap-5">
            <AddressFields />
            <SourcesField chosen={sourceId ? [sourceId] : likely} />
            <p className="text-muted">{t('later')}</p>
            <Submit className="justify-self-start">{t('add')}</Submit>
          </Form>
        </Card>
      )}
    </Page>
  );
}
