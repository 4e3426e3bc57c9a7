import { useFormatter, useTranslations } from 'next-intl';
import { getTimeZone } from 'next-intl/server';
import type { ReactNode } from 'react';
import { currentTenant } from '@/lib/entry/session/current-viewer';
import { withQuery } from '@/lib/entry/dashboard/query';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { PERIODS, readTraffic, type Figures, type Period, type Traffic } from '@/lib/stats/traffic';
import { Card } from '../ui/card';
import { useAmount } from '../ui/format';
import { Link } from '../ui/link';
import { Tabs } from '../ui/tabs';
import { BarChart } from './bar-chart';
import { FigureTable } from './figure-table';

const PLAIN = 'fill-muted/55';
const POOR_SUCCESS_RATE = 0.9;

/** Each figure, with the log that has its rows. A rate or a mean leads to the failed attempts, if there were any. */
const SERIES = {
  received: { path: '/events', query: {}, colour: PLAIN },
  delivered: { path: '/deliveries', query: { attempt: 'succeeded' }, colour: PLAIN },
  successRate: { colour: PLAIN },
  retrying: { path: '/deliveries', query: { attempt: 'failed' }, colour: 'fill-warning/80' },
  failed: { path: '/failed', query: { attempt: 'failed' }, colour: 'fill-danger/90' },
  averageMs: { colour: PLAIN },
};
type Name = keyof typeof SERIES;
const NAMES = Object.keys(SERIES) as Name[];

const DAY_AND_TIME = { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' } as const;

type ChartsProps = { path: string; endpoint?: Pick<Endpoint, 'id' | 'sourceIds'> };

function Charts({
  traffic: { total, buckets },
  period,
  path,
  endpoint,
}: ChartsProps & { traffic: Traffic; period: Period }): ReactNode {
  const t = useTranslations('overview.charts');
  const format = useFormatter();
  const duration = useAmount('milliseconds');
  const spans = buckets.map(({ from, to }) => format.dateTimeRange(from, to, DAY_AND_TIME));

  function written(name: Name, value: number | null): string {
    if (value === null) return '–';
    if (name === 'averageMs') return duration(Math.round(value));
    // Rounded down, so that only no failure at all reads 100%.
    return name === 'successRate'
      ? format.number(Math.floor(value * 1000) / 1000, { style: 'percent', maximumFractionDigits: 1 })
      : format.number(value);
  }

  function linkTo(name: Name, figures: Figures): string | undefined {
    // An endpoint's figure counts all events of its sources, and the log can keep to only one source.
    if (name === 'received' && endpoint && endpoint.sourceIds.length !== 1) return undefined;
    const scope = name === 'received' ? { sourceId: endpoint?.sourceIds[0] } : { endpointId: endpoint?.id };
    const hasTrouble = figures.retrying + figures.failed > 0;
    const { path, query } =
      SERIES[name === 'successRate' || name === 'averageMs' ? (hasTrouble ? 'retrying' : 'delivered') : name];
    return withQuery(path, { ...query, ...scope, from: figures.from.toISOString(), to: figures.to.toISOString() });
  }

  function chart(name: Name): ReactNode {
    const isRate = name === 'successRate';
    const isCount = !isRate && name !== 'averageMs';
    const peak = Math.max(...buckets.map((bucket) => bucket[name] ?? 0));
    const bars = buckets.map((bucket, index) => ({
      value: isCount ? bucket[name] || null : bucket[name],
      title: `${spans[index]}: ${written(name, bucket[name])}`,
      href: linkTo(name, bucket),
      colour: (isRate && (bucket.successRate ?? 1) < POOR_SUCCESS_RATE ? SERIES.retrying : SERIES[name]).colour,
    }));
    const isEmpty = bars.every(({ value }) => value === null);
    const href = linkTo(name, total);
    const figure = (
      <>
        <span className="block text-code text-muted group-hover:underline">{t(`names.${name}`)}</span>
        <span className="text-2xl font-semibold tabular-nums">{written(name, total[name])}</span>{' '}
        <span className="text-xs text-muted max-sm:block">
          {t(`notes.${name === 'received' && endpoint ? 'ofSources' : name}`, { count: total[name] ?? 0 })}
        </span>
      </>
    );
    return (
      <div key={name} className="grid grid-cols-1 content-between gap-2 bg-surface p-4 sm:px-5">
        {href ? (
          <Link href={href} className="group rounded">
            {figure}
          </Link>
        ) : (
          <div>{figure}</div>
        )}
        <div>
          <p className="h-5 text-right text-xs text-muted">
            {isEmpty ? t('empty') : !isRate && t('peak', { value: written(name, peak) })}
          </p>
          <BarChart bars={bars} top={isRate ? 1 : peak} />
          <p aria-hidden className="mt-1 flex justify-between text-xs text-muted">
            <span>
              {format.dateTime(
                total.from,
                period === 'hour' || period === 'day' ? { timeStyle: 'short' } : { month: 'short', day: 'numeric' },
              )}
            </span>
            {t('now')}
          </p>
        </div>
      </div>
    );
  }

  const tabs = PERIODS.map((other) => ({
    href: withQuery(path, { period: other }),
    label: t(`periods.${other}`),
    isCurrent: other === period,
  }));
  const rows = buckets.flatMap((bucket, index) => {
    if (bucket.received === 0 && bucket.successRate === null) return [];
    const cells = NAMES.map((name) => ({
      text: written(name, bucket[name]),
      href: bucket[name] ? linkTo(name, bucket) : undefined,
    }));
    return { span: spans[index]!, cells };
  });
  return (
    <Card flush title={t('title')} actions={<Tabs label={t('period')} tabs={tabs} />}>
      <div className="grid grid-cols-2 gap-px bg-line md:grid-cols-3">{NAMES.map(chart)}</div>
      {rows.length > 0 && (
        <FigureTable label={t('table')} headers={[t('time'), ...NAMES.map((name) => t(`names.${name}`))]} rows={rows} />
      )}
    </Card>
  );
}

/** The workspace's traffic, or one endpoint's. `period` is the parameter of that name in the address of the page at `path`. */
export async function TrafficCharts({
  period: asked,
  ...props
}: ChartsProps & { period?: string }): Promise<ReactNode> {
  const period = PERIODS.find((name) => name === asked?.toLowerCase()) ?? 'day';
  const traffic = await readTraffic(await currentTenant(), {
    period,
    endpointId: props.endpoint?.id,
    timeZone: await getTimeZone(),
  });
  return <Charts {...props} traffic={traffic} period={period} />;
}
