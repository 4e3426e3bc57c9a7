import type { useTranslations } from 'next-intl';
import { SourceName } from '../sources/source-name';
import { Time } from '../ui/format';
import type { Column } from '../ui/table';

/** Where and when a request arrived, be it an event or a rejection. */
export function requestColumns(
  t: ReturnType<typeof useTranslations<never>>,
): Column<{ sourceId: string; receivedAt: Date }>[] {
  return [
    { header: t('logs.column.source'), width: 'w-40', cell: ({ sourceId }) => <SourceName id={sourceId} /> },
    {
      header: t('logs.column.received'),
      width: 'w-48',
      cell: ({ receivedAt }) => <Time date={receivedAt} className="text-muted" />,
    },
  ];
}
