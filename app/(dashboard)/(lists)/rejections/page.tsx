import { ShieldCheck } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { sourceFilter } from '@/components/logs/common-filters';
import { Log } from '@/components/logs/log';
import { requestColumns } from '@/components/logs/request-columns';
import { Copies } from '@/components/rejections/copies';
import { RejectionNotices } from '@/components/rejections/rejection-notices';
import { SendOnButton } from '@/components/rejections/send-on-button';
import { Page, titleOf } from '@/components/shell/page';
import { RowLink, Table } from '@/components/ui/table';
import { loadList } from '@/lib/entry/dashboard/load-list';
import { readQuery, type QueryProps } from '@/lib/entry/dashboard/query';
import { listRejections } from '@/lib/rejections/read-rejections';
import { REASON_FILTERS } from '@/lib/rejections/rejection';

export const generateMetadata = titleOf('rejections');

export default async function RejectionsPage(props: QueryProps): Promise<ReactNode> {
  const t = await getTranslations();
  const query = await readQuery(props, 'sourceId', 'eventId', 'reason', 'cursor');
  const list = await loadList(listRejections, query);
  const reasonFilter = {
    name: 'reason',
    title: t('logs.column.reason'),
    label: t('rejections.anyReason'),
    options: REASON_FILTERS.map((value) => ({
      value,
      label: t(
        value === 'secret' || value === 'junk' ? `rejections.group.${value}` : `rejections.reason.${value}.title`,
      ),
    })),
  };
  const eventFilter = {
    name: 'eventId',
    title: t('rejections.firstEvent'),
    label: t('logs.any.eventId'),
    isExtra: true,
  };
  return (
    <Page section="rejections" description={t('rejections.description')}>
      {!query.eventId && <RejectionNotices sourceId={query.sourceId} reason={query.reason} linkTo="source" />}
      <Log
        path="/rejections"
        query={query}
        list={list}
        filters={[await sourceFilter(), reasonFilter, eventFilter]}
        empty={{ icon: ShieldCheck, title: t('rejections.emptyTitle'), text: t('rejections.emptyText') }}
      >
        <Table
          rows={list.data}
          columns={[
            {
              header: t('logs.column.reason'),
              cell: ({ id, reason, count, lastReceivedAt }) => (
                <>
                  <RowLink href={`/rejections/${id}`} title={t(`rejections.reason.${reason}.title`)} />
                  <span className="block text-xs text-muted">{t(`rejections.reason.${reason}.text`)}</span>
                  {count > 1 && (
                    <Copies count={count} lastReceivedAt={lastReceivedAt} className="block text-xs text-muted" />
                  )}
                </>
              ),
            },
            ...requestColumns(t),
            {
              header: t('logs.column.actions'),
              width: 'w-40',
              isActions: true,
              cell: (row) => <SendOnButton rejection={row} />,
            },
          ]}
        />
      </Log>
    </Page>
  );
}
