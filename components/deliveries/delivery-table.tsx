import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { nameOf } from '@/lib/entry/dashboard/name-of';
import type { Delivery } from '@/lib/logs/delivery';
import { StatusBadge } from '../logs/status-badge';
import { Time } from '../ui/format';
import { Link } from '../ui/link';
import { RowLink, Table, type Column } from '../ui/table';
import { NextAttempt } from './next-attempt';
import { Outcome } from './outcome';
import { RefreshWhilePending } from './refresh-while-pending';
import { RetryButton } from './retry-button';
import { UnlessPaused } from './unless-paused';

async function EndpointName({ id }: { id: string }): Promise<ReactNode> {
  return <span className="block truncate">{await nameOf('endpoint', id)}</span>;
}

function Result({ delivery }: { delivery: Delivery }): ReactNode {
  const t = useTranslations();
  const { attemptCount, lastError, lastStatusCode, nextAttemptAt, waitsForEventId, orderKey } = delivery;
  if (waitsForEventId) {
    return (
      <>
        <Link href={`/events/${waitsForEventId}`} className="relative link">
          {t('logs.waitsFor')}
        </Link>
        <span className="block truncate text-xs text-muted">{t('logs.orderKey', { key: orderKey ?? '' })}</span>
      </>
    );
  }
  if (attemptCount === 0 && !lastError)
    return <UnlessPaused delivery={delivery}>{t('deliveries.noAttempt')}</UnlessPaused>;
  return (
    <>
      <Outcome error={lastError} statusCode={lastStatusCode} />
      <span className="block text-xs text-muted">
        {nextAttemptAt ? (
          <UnlessPaused delivery={delivery}>
            <NextAttempt delivery={delivery} isBrief />
          </UnlessPaused>
        ) : (
          t(attemptCount ? 'deliveries.attemptCount' : 'deliveries.noAttempt', { count: attemptCount })
        )}
      </span>
    </>
  );
}

export function useDeliveryColumns(hideEndpoint?: boolean): Column<Delivery>[] {
  const t = useTranslations('logs');
  return [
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
      cell: ({ endpointId, receivedAt }) => (
        <>
          {!hideEndpoint && <EndpointName id={endpointId} />}
          <Time date={receivedAt} className={hideEndpoint ? 'text-muted' : 'block text-xs text-muted'} />
        </>
      ),
    },
    { header: t('column.actions'), width: 'w-34', isActions: true, cell: (row) => <RetryButton delivery={row} /> },
  ];
}

export function DeliveryTable({
  deliveries,
  hideEndpoint,
}: {
  deliveries: Delivery[];
  hideEndpoint?: boolean;
}): ReactNode {
  return (
    <>
      <Table rows={deliveries} columns={useDeliveryColumns(hideEndpoint)} />
      <RefreshWhilePending deliveries={deliveries} />
    </>
  );
}
