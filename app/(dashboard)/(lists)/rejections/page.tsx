import { ShieldCheck } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { sourceFilter } from '@/components/logs/common-filters';
import { withLinkedFilters } from '@/components/logs/linked-filters';
import { Log } from '@/components/logs/log';
import { requestColumns } from '@/components/logs/request-columns';
import { Copies } from '@/components/rejections/copies';
import { RejectionNotices } from '@/components/rejections/rejection-notices';
import { RejectionRows } from '@/components/rejections/rejection-rows';
import { SendOnButton } from '@/components/rejections/send-on-button';
import { Page, titleOf } from '@/components/shell/page';
import { RowLink, type Column } from '@/components/ui/table';
import { loadList } from '@/lib/entry/dashboard/load-list';
import { readQuery, withQuery, type QueryProps } from '@/lib/entry/dashboard/query';
import { rejectionCounts, total } from '@/lib/entry/dashboard/workspace';
import { countsMatching, listRejections } from '@/lib/rejections/read-rejections';
import { REASON_FILTERS, TRUST_BY_REASON, type Rejection } from '@/lib/rejections/rejection';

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
  const columns: Column<Rejection>[] = [
    {
      header: t('logs.column.reason'),
      cell: ({ id, reason, count, lastReceivedAt }) => (
        <>
          <RowLink href={`/rejections/${id}`} title={t(`rejections.reason.${reason}.title`)} />
          <span className="block text-xs text-muted">{t(`rejections.reason.${reason}.text`)}</span>
          {count > 1 && <Copies count={count} lastReceivedAt={lastReceivedAt} className="block text-xs text-muted" />}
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
  ];
  // There are no totals by event, so those rejections have to be selected.
  const counts = query.eventId ? [] : countsMatching(await rejectionCounts(), query);
  const lastAt = Math.max(0, ...counts.map(({ lastReceivedAt }) => lastReceivedAt.getTime()));
  return (
    <Page section="rejections" description={t('rejections.description')}>
      {!query.eventId && <RejectionNotices sourceId={query.sourceId} reason={query.reason} linkTo="source" />}
      <Log
        path="/rejections"
        query={query}
        list={list}
        filters={await withLinkedFilters([await sourceFilter(), reasonFilter, eventFilter], query)}
        empty={{ icon: ShieldCheck, title: t('rejections.emptyTitle'), text: t('rejections.emptyText') }}
      >
        <RejectionRows
          key={withQuery('', query)}
          columns={columns.map(({ header, width, isActions }) => ({ header, width, isActions }))}
          rows={list.data.map((row) => ({
            id: row.id,
            name: t(`rejections.reason.${row.reason}.title`),
            canSendOn: TRUST_BY_REASON[row.reason] === 'signed',
            cells: columns.map(({ cell }) => cell(row)),
          }))}
          matching={{
            count: total(counts),
            sourceId: query.sourceId,
            reason: query.reason,
            upTo: new Date(lastAt).toISOString(),
          }}
        />
      </Log>
    </Page>
  );
}
