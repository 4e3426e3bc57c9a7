import { Inbox } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { currentTenant } from '@/lib/entry/session/current-viewer';
import { listEvents, type LoggedEvent } from '@/lib/logs/list-events';
import { useEventColumns } from '../events/event-columns';
import { ButtonLink } from '../ui/button';
import { Card } from '../ui/card';
import { Empty } from '../ui/empty';
import { Table } from '../ui/table';

const SHOWN = 8;

function EventTable({ events }: { events: LoggedEvent[] }): ReactNode {
  const source = useTranslations('logs.column')('source');
  return <Table rows={events} columns={useEventColumns(false).filter(({ header }) => header !== source)} />;
}

export async function RecentEvents({ sourceId }: { sourceId: string }): Promise<ReactNode> {
  const t = await getTranslations('sources.recent');
  const { data } = await listEvents(await currentTenant(), { sourceId, limit: SHOWN });
  return (
    <Card flush title={t('title')}>
      {data.length > 0 ? (
        <EventTable events={data} />
      ) : (
        <Empty icon={Inbox} title={t('emptyTitle')} text={t('emptyText')}>
          <ButtonLink href={`/sources/${sourceId}/connection`} variant="primary">
            {t('connect')}
          </ButtonLink>
        </Empty>
      )}
    </Card>
  );
}
