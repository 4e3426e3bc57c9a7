import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { groupRows, MAP_FILTERS, rowsOf, type MapFilter } from '@/lib/entry/dashboard/map-rows';
import { withQuery } from '@/lib/entry/dashboard/query';
import { currentWiring } from '@/lib/entry/dashboard/workspace';
import { Badge } from '../ui/badge';
import { Card } from '../ui/card';
import { Link } from '../ui/link';
import { MAP_PATH, MapDrawing } from './drawing';

const MOST_SOURCES = 5;
const MOST_EACH = 4;

/** The start of the map. If that is not all of it, it also counts the trouble and the gaps in the whole. */
export async function MapCard(): Promise<ReactNode> {
  const [t, wiring] = await Promise.all([getTranslations('map'), currentWiring()]);
  const rows = rowsOf(wiring);
  if (rows.length === 0) return null;
  const groups = groupRows(rows, MOST_EACH);
  const isWhole = groups.length <= MOST_SOURCES && groups.every(({ more }) => more === 0);
  const summary = Object.entries(MAP_FILTERS).map(([show, fits]) => {
    const count = rows.filter(fits).length;
    return (
      count > 0 && (
        <Link key={show} href={withQuery(MAP_PATH, { show })} className="max-w-full rounded-md hover:underline">
          <Badge tone="warning">{t(`summary.${show as MapFilter}`, { count })}</Badge>
        </Link>
      )
    );
  });
  return (
    <Card flush title={t('title')} description={t('description')} actions={!isWhole && summary}>
      <MapDrawing groups={groups.slice(0, MOST_SOURCES)} arrivals={wiring.arrivals} />
      {!isWhole && (
        <p className="border-t px-4 py-3 sm:px-5">
          <Link href={MAP_PATH} className="link">
            {t('whole', { sources: wiring.sources.length, endpoints: wiring.endpoints.length })}
          </Link>
        </p>
      )}
    </Card>
  );
}
