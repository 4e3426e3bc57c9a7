import clsx from 'clsx';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { nameOf } from '@/lib/entry/dashboard/name-of';
import type { LoggedEvent } from '@/lib/logs/list-events';
import type { DeliveryStatus } from '@/lib/queue/delivery-state';
import { STATUS_LOOKS } from '../logs/status-badge';

const MOST_NAMED = 3;
/** Trouble first, so that it is never among those that are only counted. */
const ORDER: DeliveryStatus[] = ['failed', 'retrying', 'pending', 'cancelled', 'succeeded'];
const COLOURS = { neutral: 'text-muted', warning: 'text-warning', danger: 'text-danger' };

/** Which endpoints have the event, and which are failing. */
export async function EventEndpoints({ deliveries }: Pick<LoggedEvent, 'deliveries'>): Promise<ReactNode> {
  if (deliveries.length === 0) return null;
  const t = await getTranslations();
  const sorted = deliveries.toSorted((one, other) => ORDER.indexOf(one.status) - ORDER.indexOf(other.status));
  const named = sorted.slice(0, sorted.length > MOST_NAMED ? MOST_NAMED - 1 : MOST_NAMED);
  const names = await Promise.all(named.map(({ endpointId }) => nameOf('endpoint', endpointId)));
  const others = sorted.slice(named.length);
  const othersIn = (...statuses: DeliveryStatus[]): number =>
    others.filter(({ status }) => statuses.includes(status)).length;
  return (
    <ul className="text-xs">
      {named.map(({ endpointId, status }, index) => {
        const [Icon, tone] = STATUS_LOOKS[status];
        const label = t(`deliveries.status.${status}`);
        return (
          <li
            key={endpointId}
            title={`${names[index]}: ${label}`}
            className={clsx('flex items-center gap-1', COLOURS[tone])}
          >
            <Icon className="size-3.5" />
            <span className="truncate">{names[index]}</span>
            <span className={status === 'succeeded' ? 'sr-only' : 'whitespace-nowrap'}> · {label}</span>
          </li>
        );
      })}
      {others.length > 0 && (
        <li className="text-muted">
          {t('events.moreEndpoints', {
            count: others.length,
            failing: othersIn('failed', 'retrying'),
            succeeded: othersIn('succeeded'),
          })}
        </li>
      )}
    </ul>
  );
}
