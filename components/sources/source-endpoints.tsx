import { Plus } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { withQuery } from '@/lib/entry/dashboard/query';
import { allEndpoints } from '@/lib/entry/dashboard/workspace';
import { EndpointHealth } from '../endpoints/endpoint-health';
import { IfAllowed } from '../ui/access';
import { ButtonLink } from '../ui/button';
import { Card } from '../ui/card';
import { RowLink, Table } from '../ui/table';

/** Where a source's events go, and how each of those endpoints is doing. */
export async function SourceEndpoints({ sourceId }: { sourceId: string }): Promise<ReactNode> {
  const [t, all] = await Promise.all([getTranslations(), allEndpoints()]);
  const endpoints = all.filter(({ sourceIds }) => sourceIds.includes(sourceId));
  const add = (
    <IfAllowed>
      <ButtonLink href={withQuery('/endpoints/new', { sourceId })} size="sm">
        <Plus />
        {t('endpoints.add')}
      </ButtonLink>
    </IfAllowed>
  );
  return (
    <Card
      flush
      title={t('sources.goesTo')}
      description={endpoints.length === 0 && t('sources.goesNowhere')}
      actions={add}
    >
      {endpoints.length > 0 && (
        <div className="max-h-96 overflow-y-auto">
          <Table
            rows={endpoints}
            columns={[
              {
                header: t('logs.column.endpoint'),
                cell: ({ id, name, url }) => (
                  <RowLink href={`/endpoints/${id}`} title={name ?? url} detail={name ? url : undefined} />
                ),
              },
              {
                header: t('logs.column.status'),
                width: 'w-64',
                cell: (endpoint) => <EndpointHealth endpoint={endpoint} />,
              },
            ]}
          />
        </div>
      )}
    </Card>
  );
}
