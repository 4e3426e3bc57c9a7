import { CircleCheck } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { EventTable } from '@/components/events/event-table';
import { Log } from '@/components/logs/log';
import { Page, titleOf } from '@/components/shell/page';
import { loadList } from '@/lib/dashboard/load-list';
import { readQuery, type QueryProps } from '@/lib/dashboard/query';
import { listEvents } from '@/lib/events/list-events';

export const generateMetadata = titleOf('held');

export default async function HeldPage(props: QueryProps): Promise<ReactNode> {
  const t = await getTranslations('events.held');
  const query = await readQuery(props, 'cursor');
  const list = await loadList(listEvents, { ...query, status: 'held' });
  return (
    <Page section="held" description={t('description')}>
      <Log
        path="/held"
        query={query}
        list={list}
        empty={{ icon: CircleCheck, title: t('emptyTitle'), text: t('emptyText') }}
      >
        <EventTable events={list.data} areHeld />
      </Log>
    </Page>
  );
}
