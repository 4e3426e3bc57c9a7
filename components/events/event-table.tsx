import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { releaseEventAction } from '@/lib/actions/events';
import type { Event } from '@/lib/events/event';
import { StatusBadge } from '../logs/status-badge';
import { SourceName } from '../sources/source-name';
import { ActionButton } from '../ui/form';
import { Time } from '../ui/format';
import { RowLink, type Column } from '../ui/table';

export function ReleaseButton({ id }: { id: string }): ReactNode {
  const t = useTranslations('events.held');
  return (
    <ActionButton action={releaseEventAction} values={{ id }} size="sm">
      {t('release')}
    </ActionButton>
  );
}

/** A table of held events gives the reason in place of the status. */
export function useEventColumns(areHeld: boolean): Column<Event>[] {
  const t = useTranslations();
  const columns: Column<Event>[] = [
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
          width: 'w-36',
          cell: ({ status }) => <StatusBadge of="events" status={status} />,
        },
    { header: t('logs.column.source'), width: 'w-40', cell: ({ sourceId }) => <SourceName id={sourceId} /> },
    {
      header: t('logs.column.received'),
      width: 'w-48',
      cell: ({ receivedAt }) => <Time date={receivedAt} className="text-muted" />,
    },
  ];
  const release: Column<Event> = {
    header: t('logs.column.actions'),
    width: 'w-28',
    isActions: true,
    cell: ({ id }) => <ReleaseButton id={id} />,
  };
  return areHeld ? [...columns, release] : columns;
}
