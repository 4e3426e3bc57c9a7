import { useTranslations } from 'next-intl';
import type { LoggedEvent } from '@/lib/logs/list-events';
import { requestColumns } from '../logs/request-columns';
import { StatusBadge } from '../logs/status-badge';
import { RowLink, type Column } from '../ui/table';
import { EventEndpoints } from './event-endpoints';
import { ReleaseButton } from './release-button';

/** A table of held events gives the reason in place of the status. */
export function useEventColumns(areHeld: boolean): Column<LoggedEvent>[] {
  const t = useTranslations();
  const endpoints: Column<LoggedEvent> = {
    header: t('logs.column.endpoints'),
    cell: ({ deliveries }) => <EventEndpoints deliveries={deliveries} />,
  };
  const columns: Column<LoggedEvent>[] = [
    {
      header: t('logs.column.event'),
      cell: ({ id, type, externalId }) => (
        <RowLink href={`/events/${id}`} title={type ?? t('logs.noType')} detail={externalId} />
      ),
    },
    areHeld
      ? {
          header: t('logs.column.reason'),
          cell: ({ holdReason }) => holdReason && t(`events.holdReason.${holdReason}.title`),
        }
      : {
          header: t('logs.column.status'),
          width: 'w-32',
          cell: ({ status }) => <StatusBadge of="events" status={status} />,
        },
    ...(areHeld ? [] : [endpoints]),
    ...requestColumns(t),
  ];
  const release: Column<LoggedEvent> = {
    header: t('logs.column.actions'),
    width: 'w-28',
    isActions: true,
    cell: ({ id }) => <ReleaseButton id={id} />,
  };
  return areHeld ? [...columns, release] : columns;
}
