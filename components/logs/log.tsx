import { ListFilter, Search } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { List } from '@/lib/entry/dashboard/load-list';
import { isNarrowed, withQuery, type Query } from '@/lib/entry/dashboard/query';
import { ButtonLink } from '../ui/button';
import { Card } from '../ui/card';
import { Empty, type EmptyProps } from '../ui/empty';
import { Time } from '../ui/format';
import { Filters, type Filter } from './filters';
import { SearchGap } from './search-gap';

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
  const { data, nextCursor, problem, searchedBackTo } = list;
  let nothing = <Empty {...empty} />;
  if (searchedBackTo) nothing = <Empty icon={Search} title={t('noMatchYet')} text={t('noMatchYetText')} />;
  else if (isNarrowed(query)) {
    nothing = (
      <Empty
        icon={ListFilter}
        title={t(query.cursor && !problem ? 'noOlderMatch' : 'noMatch')}
        text={problem ?? t('noMatchText')}
      >
        <ButtonLink href={path}>{t('clear')}</ButtonLink>
      </Empty>
    );
  }
  return (
    <div className="grid grid-cols-1 gap-3">
      {filters && <Filters path={path} query={query} filters={filters} />}
      <SearchGap list={list} onward={withQuery(path, { ...query, cursor: nextCursor ?? undefined })} />
      <Card flush>{data.length > 0 ? children : nothing}</Card>
      {(query.cursor || nextCursor) && (
        <nav aria-label={t('pages')} className="flex flex-wrap items-center justify-end gap-2">
          {searchedBackTo && (
            <p className="mr-auto text-muted">
              {t.rich('searchedBackTo', { time: () => <Time date={searchedBackTo} /> })}
            </p>
          )}
          {query.cursor && (
            <ButtonLink href={withQuery(path, { ...query, cursor: undefined })}>{t('newest')}</ButtonLink>
          )}
          {nextCursor && (
            <ButtonLink
              href={withQuery(path, { ...query, cursor: nextCursor })}
              variant={searchedBackTo ? 'primary' : 'secondary'}
            >
              {t(searchedBackTo ? 'searchOn' : 'older')}
            </ButtonLink>
          )}
        </nav>
      )}
    </div>
  );
}
