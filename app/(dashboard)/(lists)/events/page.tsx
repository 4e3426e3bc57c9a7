import { Inbox } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { EventTable } from '@/components/events/event-table';
import { UnroutedNotices } from '@/components/events/unrouted-notices';
import { sourceFilter, statusFilter } from '@/components/logs/common-filters';
import { Log } from '@/components/logs/log';
import { Page, titleOf } from '@/components/shell/page';
import { loadList } from '@/lib/dashboard/load-list';
import { readQuery, type QueryProps } from '@/lib/dashboard/query';
import { listEvents } from '@/lib/events/list-events';

export const generateMetadata = titleOf('events');

export default async function EventsPage(props: QueryProps): Promise<ReactNode> {
  const t = await getTranslations();
  const query = await readQuery(props, 'q', 'status', 'sourceId', 'cursor');
  const list = await loadList(listEvents, query);
  const search = { name: 'q', title: t('fields.label.q'), label: t('events.searchHint') };
  return (
    <Page section="events" description={t('events.description')}>
      <UnroutedNotices />
      <Log
        path="/events"
        query={query}
        list={list}
        filters={[search, await statusFilter('events'), await sourceFilter()]}
        empty={{ icon: Inbox, title: t('events.emptyTitle'), text: t('events.emptyText') }}
      >
        <EventTable events={list.data} />
      </Log>
    </Page>
  );
}
