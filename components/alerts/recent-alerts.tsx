import { Bell } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { ListedAlert } from '@/lib/alerts/list-alerts';
import type { List } from '@/lib/entry/dashboard/load-list';
import type { Query } from '@/lib/entry/dashboard/query';
import { Log } from '../logs/log';
import { Time } from '../ui/format';
import { Table } from '../ui/table';
import { AlertLink, AlertState } from './alert-cells';

function Unsent({ waitingMessages, failedMessages }: ListedAlert): ReactNode {
  const t = useTranslations('alerts.recent');
  return (
    <>
      {failedMessages > 0 && <p className="text-xs text-danger">{t('failed', { count: failedMessages })}</p>}
      {waitingMessages > 0 && <p className="text-xs text-muted">{t('waiting', { count: waitingMessages })}</p>}
    </>
  );
}

export function RecentAlerts({ list, query }: { list: List<ListedAlert>; query: Query }): ReactNode {
  const t = useTranslations('alerts');
  return (
    <Log
      path="/alerts"
      query={query}
      list={list}
      empty={{ icon: Bell, title: t('recent.none'), text: t('recent.noneText') }}
    >
      <Table
        rows={list.data}
        columns={[
          {
            header: t('recent.alert'),
            cell: (alert) => (
              <>
                <AlertLink alert={alert} />
                <Unsent {...alert} />
              </>
            ),
          },
          {
            header: t('recent.state'),
            width: 'w-40',
            cell: (alert) => <AlertState alert={alert} among={list.data} />,
          },
          {
            header: t('recent.raised'),
            width: 'w-48',
            cell: ({ createdAt }) => <Time date={createdAt} className="text-muted" />,
          },
        ]}
      />
    </Log>
  );
}
