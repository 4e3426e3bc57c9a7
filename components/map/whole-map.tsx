import { Search, Waypoints } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import Form from 'next/form';
import type { ReactNode } from 'react';
import { groupRows, MAP_FILTERS, rowsOf, type MapFilter, type MapRow } from '@/lib/entry/dashboard/map-rows';
import { withQuery, type Query } from '@/lib/entry/dashboard/query';
import { allEndpoints, currentWiring } from '@/lib/entry/dashboard/workspace';
import { Button, ButtonLink } from '../ui/button';
import { Card } from '../ui/card';
import { Empty } from '../ui/empty';
import { Input } from '../ui/field';
import { PageLinks, pageOf } from '../ui/page-links';
import { Tabs } from '../ui/tabs';
import { MAP_PATH, MapDrawing } from './drawing';

const FILTERS = Object.keys(MAP_FILTERS) as MapFilter[];

/** Without case or accents. */
const plain = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

async function matchingRows(q = '', sourceId?: string, show?: MapFilter): Promise<MapRow[]> {
  const [wiring, endpoints] = await Promise.all([currentWiring(), allEndpoints()]);
  const named = [...wiring.sources, ...endpoints.map(({ id, name, url }) => ({ id, name: `${name ?? ''} ${url}` }))];
  const found = new Set<string | undefined>(
    named.filter(({ name }) => plain(name).includes(plain(q))).map(({ id }) => id),
  );
  return rowsOf(wiring)
    .filter(({ source, endpoint }) => found.has(source?.id) || found.has(endpoint?.id))
    .filter((row) => (!sourceId || row.source?.id === sourceId) && (!show || MAP_FILTERS[show](row)));
}

export async function WholeMap({ query }: { query: Query }): Promise<ReactNode> {
  const { q, sourceId } = query;
  const show = FILTERS.find((filter) => filter === query.show);
  const [t, { arrivals }, rows] = await Promise.all([
    getTranslations('map'),
    currentWiring(),
    matchingRows(q, sourceId, show),
  ]);
  const shown = pageOf(rows, query.page);
  const tabs = [undefined, ...FILTERS].map((other) => ({
    href: withQuery(MAP_PATH, { show: other, q }),
    label: t(`show.${other ?? 'all'}`),
    isCurrent: other === show && !sourceId,
  }));
  const isNarrowed = Boolean(q || show || sourceId);
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <Tabs label={t('show.label')} tabs={tabs} />
        <Form action={MAP_PATH} prefetch={false} role="search" className="flex grow gap-2 sm:max-w-xs">
          {show && <input type="hidden" name="show" value={show} />}
          <Input type="search" name="q" defaultValue={q} aria-label={t('find')} placeholder={t('find')} />
          <Button type="submit" aria-label={t('search')}>
            <Search />
          </Button>
        </Form>
      </div>
      <Card flush>
        {rows.length > 0 ? (
          <MapDrawing groups={groupRows(shown.rows)} arrivals={arrivals} />
        ) : (
          <Empty
            icon={Waypoints}
            title={t(isNarrowed ? 'noMatch.title' : 'empty.title')}
            text={t(isNarrowed ? 'noMatch.text' : 'empty.text')}
          >
            <ButtonLink href={isNarrowed ? MAP_PATH : '/sources/new'}>
              {t(isNarrowed ? 'noMatch.action' : 'empty.action')}
            </ButtonLink>
          </Empty>
        )}
      </Card>
      <PageLinks path={MAP_PATH} query={{ show, q, sourceId }} {...shown.place} />
    </>
  );
}
