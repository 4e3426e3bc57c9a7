import clsx from 'clsx';
import { Server, Unplug, Webhook } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import type { ConcernKind } from '@/lib/alerts/concerns';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import type { MapGroup, MapRow } from '@/lib/entry/dashboard/map-rows';
import { withQuery } from '@/lib/entry/dashboard/query';
import { allEndpoints } from '@/lib/entry/dashboard/workspace';
import { withRates, type Arrivals } from '@/lib/stats/link-rates';
import { IfAllowed } from '../ui/access';
import { Link } from '../ui/link';
import { Concerns } from './concerns';
import { Connector } from './connector';
import { MapNode } from './node';

export const MAP_PATH = '/overview/map';

const NOTE = 'text-xs text-muted';
const GROUP = 'grid @2xl:grid-cols-[minmax(0,2fr)_minmax(0,5fr)]';
const ROW = 'grid grid-cols-[5.5rem_minmax(0,1fr)] @md:grid-cols-[12rem_minmax(0,1fr)]';
/** A row's part of the trunk reaches down to the next row's line. In a narrow map the first also reaches up to its source. */
const BRANCH = clsx(
  'relative ml-3 pt-2 after:absolute after:top-6.5 after:left-0 after:h-full after:border-l after:border-line-strong last:after:hidden',
  'before:absolute before:top-0 before:left-0 before:hidden before:h-6.5 before:border-l before:border-line-strong @max-2xl:first:before:block',
  '@2xl:ml-6 @2xl:first:before:top-6.5 @2xl:first:before:-left-6 @2xl:first:before:block @2xl:first:before:h-0 @2xl:first:before:w-6 @2xl:first:before:border-t',
);

function SourceNode({ source }: Pick<MapRow, 'source'>): ReactNode {
  const t = useTranslations('map');
  if (!source) return <MapNode isMissing icon={Unplug} name={t('noSource')} />;
  return (
    <MapNode icon={Webhook} name={source.name} href={`/sources/${source.id}`}>
      <span className={NOTE}>{t('events', { count: source.received })}</span>
      <Concerns {...source} />
    </MapNode>
  );
}

function NoEndpoint({ sourceId }: { sourceId?: string }): ReactNode {
  const t = useTranslations('map');
  return (
    <MapNode isMissing icon={Unplug} name={t('noEndpoint')}>
      <IfAllowed>
        <Link href={withQuery('/endpoints/new', { sourceId })} className="link justify-self-start text-xs">
          {t('connect')}
        </Link>
      </IfAllowed>
    </MapNode>
  );
}

function EndpointNode({ endpoint, concerns }: { endpoint: Endpoint; concerns: ConcernKind[] }): ReactNode {
  const t = useTranslations('map');
  const { id, name, url, sourceIds } = endpoint;
  return (
    <MapNode icon={Server} name={name ?? url} href={`/endpoints/${id}`}>
      {sourceIds.length > 1 && <span className={NOTE}>{t('otherSources', { count: sourceIds.length - 1 })}</span>}
      <Concerns id={id} concerns={concerns} />
    </MapNode>
  );
}

/** An endpoint is drawn once for each of its sources, so that no lines cross however many there are. */
export async function MapDrawing({ groups, arrivals }: { groups: MapGroup[]; arrivals: Arrivals }): Promise<ReactNode> {
  const shown = groups.flatMap(({ rows }) => rows.flatMap(({ link }) => link ?? []));
  const [t, endpoints, links] = await Promise.all([getTranslations('map'), allEndpoints(), withRates(shown, arrivals)]);

  function row({ source, endpoint: node, link }: MapRow): ReactNode {
    const endpoint = endpoints.find(({ id }) => id === node?.id);
    // It was added or deleted between the two reads.
    if (node && !endpoint) return null;
    return (
      <li key={node?.id ?? ''} className={clsx(BRANCH, ROW)}>
        <Connector link={link && links[shown.indexOf(link)]} from={arrivals.from} />
        {endpoint ? (
          <EndpointNode endpoint={endpoint} concerns={node!.concerns} />
        ) : (
          <NoEndpoint sourceId={source?.id} />
        )}
      </li>
    );
  }

  return (
    <ul className="@container divide-y">
      {groups.map(({ source, rows, more }) => (
        <li key={source?.id ?? ''} className={clsx(GROUP, 'px-4 pt-1 pb-3 sm:px-5')}>
          <div className="pt-2">
            <SourceNode source={source} />
          </div>
          <ul aria-label={source ? t('endpointsOf', { name: source.name }) : t('noSource')}>
            {rows.map(row)}
            {more > 0 && (
              <li className={clsx(BRANCH, 'flex h-11.25 items-center gap-2')}>
                <span className="w-4 border-t border-line-strong" />
                <Link
                  href={withQuery(MAP_PATH, source ? { sourceId: source.id } : { show: 'noSource' })}
                  className="link text-code"
                >
                  {t('more', { count: more })}
                </Link>
              </li>
            )}
          </ul>
        </li>
      ))}
    </ul>
  );
}
