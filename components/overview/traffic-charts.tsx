import { useFormatter, useTranslations } from 'next-intl';
import { getTimeZone } from 'next-intl/server';
import type { ReactNode } from 'react';
import { currentTenant } from '@/lib/entry/session/current-viewer';
import { withQuery } from '@/lib/entry/dashboard/query';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { addressOf } from '@/lib/logs/views';
import { PERIODS, readTraffic, type Figures, type Period, type Traffic } from '@/lib/stats/traffic';
import { Card } from '../ui/card';
import { countMark } from '../ui/count-link';
import { useAmount } from '../ui/format';
import { Link } from '../ui/link';
import { Tabs } from '../ui/tabs';
import { BarChart, type ChartLink } from './bar-chart';
import { FigureTable } from './figure-table';

const PLAIN = 'fill-muted/55';
const POOR_SUCCESS_RATE = 0.9;

/**
 * Each figure, with the filter that finds its rows whatever has become of them since. A rate or a mean leads to the
 * failed attempts, if there were any.
 */
const SERIES = {
  received: { view: { of: 'events' }, colour: PLAIN },
  delivered: { view: { of: 'deliveries', attempt: 'succeeded' }, countsAttempts: true, colour: PLAIN },
  successRate: { colour: PLAIN },
  failedAttempts: { view: { of: 'deliveries', attempt: 'failed' }, countsAttempts: true, colour: 'fill-warning/80' },
  failed: { view: { of: 'deliveries', attempt: 'last' }, colour: 'fill-danger/90' },
  averageMs: { colour: PLAIN },
} as const;
type Name = keyof typeof SERIES;
const NAMES = Object.keys(SERIES) as Name[];

const DATE = { month: 'short', day: 'numeric' } as const;
const DAY_AND_TIME = { ...DATE, hour: 'numeric', minute: '2-digit' } as const;
/** A day's chart begins yesterday at about the present time, so the time alone would look like now. */
const FIRST_LABEL = { hour: { timeStyle: 'short' }, day: DAY_AND_TIME, week: DATE, month: DATE } as const;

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

  function linkTo(name: Name, figures: Figures): ChartLink | undefined {
    // An endpoint's figure counts all events of its sources, and the log can keep to only one source.
    if (name === 'received' && endpoint && endpoint.sourceIds.length !== 1) return undefined;
    const scope = name === 'received' ? { sourceId: endpoint?.sourceIds[0] } : { endpointId: endpoint?.id };
    const isMeasure = name === 'successRate' || name === 'averageMs';
    const series = SERIES[isMeasure ? (figures.failedAttempts > 0 ? 'failedAttempts' : 'delivered') : name];
    const href = addressOf({
      ...series.view,
      ...scope,
      from: figures.from.toISOString(),
      to: figures.to.toISOString(),
    });
    return isMeasure
      ? { href }
      : { href, ...countMark(figures[name], 'countsAttempts' in series ? 'attempts' : 'rows') };
  }

  function chart(name: Name): ReactNode {
    const isRate = name === 'successRate';
    const isCount = !isRate && name !== 'averageMs';
    const peak = Math.max(...buckets.map((bucket) => bucket[name] ?? 0));
    const bars = buckets.map((bucket, index) => ({
      value: isCount ? bucket[name] || null : bucket[name],
      title: `${spans[index]}: ${written(name, bucket[name])}`,
      link: linkTo(name, bucket),
      colour: (isRate && (bucket.successRate ?? 1) < POOR_SUCCESS_RATE ? SERIES.failedAttempts : SERIES[name]).colour,
    }));
    const isEmpty = bars.every(({ value }) => value === null);
    const link = linkTo(name, total);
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
        {link ? (
          <Link {...link} className="group rounded">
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
          <p aria-hidden className="mt-1 flex justify-between gap-3 text-xs text-muted">
            <span>{format.dateTime(total.from, FIRST_LABEL[period])}</span>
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
    if (bucket.received + bucket.failed === 0 && bucket.successRate === null) return [];
    const cells = NAMES.map((name) => ({
      text: written(name, bucket[name]),
      link: bucket[name] ? linkTo(name, bucket) : undefined,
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
