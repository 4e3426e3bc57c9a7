import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Delivery } from '@/lib/deliveries/delivery';
import { StatusBadge } from '../logs/status-badge';
import { Time } from '../ui/format';
import { RowLink, Table } from '../ui/table';
import { NextAttempt, Outcome, RefreshWhilePending, RetryButton } from './progress';

function Result({ delivery }: { delivery: Delivery }): ReactNode {
  const t = useTranslations('deliveries');
  const { attemptCount, lastError, lastStatusCode, nextAttemptAt } = delivery;
  return (
    <>
      {attemptCount > 0 ? <Outcome error={lastError} statusCode={lastStatusCode} /> : t('noAttempt')}
      {attemptCount > 0 && (
        <span className="block text-xs text-muted">
          {nextAttemptAt ? <NextAttempt delivery={delivery} isBrief /> : t('attemptCount', { count: attemptCount })}
        </span>
      )}
    </>
  );
}

export function DeliveryTable({
  deliveries,
  hideEndpoint,
}: {
  deliveries: Delivery[];
  hideEndpoint?: boolean;
}): ReactNode {
  const t = useTranslations('logs');
  return (
    <>
      <Table
        rows={deliveries}
        columns={[
          {
            header: t('column.event'),
            cell: (row) => (
              <RowLink href={`/events/${row.eventId}`} title={row.eventType ?? t('noType')} detail={row.externalId} />
            ),
          },
          { header: t('column.status'), width: 'w-32', cell: ({ status }) => <StatusBadge status={status} /> },
          { header: t('column.result'), width: 'w-[28%]', cell: (row) => <Result delivery={row} /> },
          {
            header: t(hideEndpoint ? 'column.received' : 'column.endpoint'),
            cell: ({ endpointName, endpointUrl, receivedAt }) => (
              <>
                {!hideEndpoint && <span className="block truncate">{endpointName ?? endpointUrl}</span>}
                <Time date={receivedAt} className={hideEndpoint ? 'text-muted' : 'block text-xs text-muted'} />
              </>
            ),
          },
          {
            header: t('column.actions'),
            width: 'w-34',
            isActions: true,
            cell: (row) => <RetryButton delivery={row} />,
          },
        ]}
      />
      <RefreshWhilePending deliveries={deliveries} />
    </>
  );
}
