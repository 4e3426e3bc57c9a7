import { Send } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { DeliveryTable } from '@/components/deliveries/delivery-table';
import { endpointFilter, statusFilter } from '@/components/logs/common-filters';
import { Log } from '@/components/logs/log';
import { Page, titleOf } from '@/components/shell/page';
import { withJustRetried } from '@/lib/dashboard/just-retried';
import { loadList } from '@/lib/dashboard/load-list';
import { readQuery, type QueryProps } from '@/lib/dashboard/query';
import { listDeliveries } from '@/lib/deliveries/list-deliveries';

export const generateMetadata = titleOf('deliveries');

export default async function DeliveriesPage(props: QueryProps): Promise<ReactNode> {
  const t = await getTranslations('deliveries');
  const query = await readQuery(props, 'status', 'endpointId', 'cursor');
  const found = await loadList(listDeliveries, query);
  const list = query.status === 'failed' || query.status === 'retrying' ? await withJustRetried(found, query) : found;
  return (
    <Page section="deliveries" description={t('description')}>
      <Log
        path="/deliveries"
        query={query}
        list={list}
        filters={[await statusFilter('deliveries'), await endpointFilter()]}
        empty={{ icon: Send, title: t('empty.title'), text: t('empty.text') }}
      >
        <DeliveryTable deliveries={list.data} />
      </Log>
    </Page>
  );
}
