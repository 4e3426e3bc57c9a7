import { CircleCheck } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { DeliveryTable } from '@/components/deliveries/delivery-table';
import { TroubleNotice } from '@/components/deliveries/trouble-notices';
import { endpointFilter } from '@/components/logs/common-filters';
import { Log } from '@/components/logs/log';
import { Page, titleOf } from '@/components/shell/page';
import { withJustRetried } from '@/lib/dashboard/just-retried';
import { loadList } from '@/lib/dashboard/load-list';
import { readQuery, type QueryProps } from '@/lib/dashboard/query';
import { listDeliveries } from '@/lib/deliveries/list-deliveries';

export const generateMetadata = titleOf('failed');

export default async function FailedPage(props: QueryProps): Promise<ReactNode> {
  const t = await getTranslations('deliveries.failed');
  const query = await readQuery(props, 'endpointId', 'cursor');
  const list = await withJustRetried(await loadList(listDeliveries, { ...query, status: 'failed' }), query);
  return (
    <Page section="failed" description={t('description')}>
      <TroubleNotice status="retrying" endpointId={query.endpointId} />
      <Log
        path="/failed"
        query={query}
        list={list}
        filters={[await endpointFilter()]}
        empty={{ icon: CircleCheck, title: t('emptyTitle'), text: t('emptyText') }}
      >
        <DeliveryTable deliveries={list.data} />
      </Log>
    </Page>
  );
}
