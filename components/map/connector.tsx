import clsx from 'clsx';
import { Check, CircleAlert, Pause, TriangleAlert } from 'lucide-react';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { toneOf } from '@/lib/entry/dashboard/map-rows';
import { withQuery } from '@/lib/entry/dashboard/query';
import type { WorkspaceMap } from '@/lib/stats/map';
import { TONES } from '../ui/badge';
import { CountLink } from '../ui/count-link';
import { Link } from '../ui/link';

type RatedLink = WorkspaceMap['links'][number];

const LINES = { neutral: 'border-line-strong', warning: 'border-warning', danger: 'border-danger' };
const ICONS = { neutral: Check, warning: TriangleAlert, danger: CircleAlert };

function Rate({ link, from }: { link: RatedLink; from: Date }): ReactNode {
  const { sourceId, endpointId, events, isEstimate, concerns } = link;
  const t = useTranslations('map');
  const format = useFormatter();
  const tone = toneOf(concerns);
  const Icon = concerns.includes('endpoint_paused') ? Pause : ICONS[tone];
  const health = concerns.length > 0 ? format.list(concerns.map((kind) => t(`concern.${kind}`))) : t('healthy');
  const words = `${t(isEstimate ? 'estimate' : 'events', { count: events })}. ${health}`;
  const figure = isEstimate
    ? `≈${format.number(events, { notation: 'compact', maximumSignificantDigits: 2 })}`
    : format.number(events);
  const props = {
    href: withQuery('/deliveries', { sourceId, endpointId, from: from.toISOString() }),
    title: words,
    className: clsx(
      'flex h-6 shrink-0 items-center gap-1 rounded-full border px-2 text-xs font-medium whitespace-nowrap tabular-nums hover:underline',
      TONES[tone],
    ),
    children: (
      <>
        <Icon className="size-3.5" />
        <span aria-hidden>
          {figure}
          <span className="font-normal @max-md:hidden"> {t('perDay')}</span>
        </span>
        <span className="sr-only">{words}</span>
      </>
    ),
  };
  return isEstimate ? <Link {...props} /> : <CountLink count={events} {...props} />;
}

/** The line to an endpoint, with its rate and health. It is dashed where there is no link. */
export function Connector({ link, from }: { link?: RatedLink; from: Date }): ReactNode {
  const line = (
    <span className={clsx('flex-1 border-t', link ? LINES[toneOf(link.concerns)] : 'border-dashed border-warning')} />
  );
  return (
    <div className="flex h-9.25 items-center">
      {line}
      {link && <Rate link={link} from={from} />}
      {line}
    </div>
  );
}
