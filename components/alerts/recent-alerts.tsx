import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { viewOf, type Alert } from '@/lib/alerts/alert';
import { Badge } from '../ui/badge';
import { Card } from '../ui/card';
import { Time } from '../ui/format';
import { RowLink, Table } from '../ui/table';

export function RecentAlerts({ alerts }: { alerts: Alert[] }): ReactNode {
  const t = useTranslations('alerts');
  const titleOf = ({ kind, subjectName, subjectId, count }: Alert): string =>
    t(`title.${kind}`, { name: subjectName, subject: subjectId, count });
  return (
    <Card flush title={t('recent.title')} description={alerts.length === 0 && t('recent.none')}>
      {alerts.length > 0 && (
        <Table
          rows={alerts}
          columns={[
            { header: t('recent.alert'), cell: (alert) => <RowLink href={viewOf(alert)} title={titleOf(alert)} /> },
            {
              header: t('recent.state'),
              width: 'w-32',
              cell: ({ resolvedAt }) => (
                <Badge tone={resolvedAt ? 'neutral' : 'warning'}>
                  {t(resolvedAt ? 'recent.over' : 'recent.ongoing')}
                </Badge>
              ),
            },
            {
              header: t('recent.raised'),
              width: 'w-48',
              cell: ({ createdAt }) => <Time date={createdAt} className="text-muted" />,
            },
          ]}
        />
      )}
    </Card>
  );
}
