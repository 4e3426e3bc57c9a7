import { ListFilter } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { List } from '@/lib/dashboard/load-list';
import { isNarrowed, withQuery, type Query } from '@/lib/dashboard/query';
import { ButtonLink } from '../ui/button';
import { Card } from '../ui/card';
import { Empty, type EmptyProps } from '../ui/empty';
import { Filters, type Filter } from './filters';

type LogProps = {
  path: string;
  query: Query;
  filters?: Filter[];
  list: List<unknown>;
  empty: EmptyProps;
  children: ReactNode;
};

/** Filters, then the table given as children or the reason why there is none, then the way to other pages. */
export function Log({ path, query, filters, list, empty, children }: LogProps): ReactNode {
  const t = useTranslations('logs');
  const nothing = isNarrowed(query) ? (
    <Empty icon={ListFilter} title={t('noMatch')} text={list.problem ?? t('noMatchText')}>
      <ButtonLink href={path}>{t('clear')}</ButtonLink>
    </Empty>
  ) : (
    <Empty {...empty} />
  );
  return (
    <div className="grid grid-cols-1 gap-3">
      {filters && <Filters path={path} query={query} filters={filters} />}
      <Card flush>{list.data.length > 0 ? children : nothing}</Card>
      {(query.cursor || list.nextCursor) && (
        <nav aria-label={t('pages')} className="flex justify-end gap-2">
          {query.cursor && (
            <ButtonLink href={withQuery(path, { ...query, cursor: undefined })}>{t('newest')}</ButtonLink>
          )}
          {list.nextCursor && (
            <ButtonLink href={withQuery(path, { ...query, cursor: list.nextCursor })}>{t('older')}</ButtonLink>
          )}
        </nav>
      )}
    </div>
  );
}
