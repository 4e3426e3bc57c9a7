import { getTimeZone, getTranslations } from 'next-intl/server';
import { allEndpoints, allSources } from '@/lib/entry/dashboard/workspace';
import { ATTEMPT_RESULTS, STATUS_FILTERS } from '@/lib/logs/delivery-filter';
import { FAILURE_CAUSES } from '@/lib/destinations/failure-causes';
import { EVENT_STATUSES } from '@/lib/events/event';
import type { Option } from '../ui/field';
import type { Filter } from './filters';

async function choice(name: 'status' | 'sourceId' | 'endpointId', options: Option[]): Promise<Filter> {
  const t = await getTranslations();
  return { name, title: t(`fields.label.${name}`), label: t(`logs.any.${name}`), options };
}

export async function statusFilter(of: 'deliveries' | 'events'): Promise<Filter> {
  const t = await getTranslations();
  return choice(
    'status',
    of === 'events'
      ? EVENT_STATUSES.map((value) => ({ value, label: t(`events.status.${value}`) }))
      : STATUS_FILTERS.map((value) => ({
          value,
          label: t(value === 'undelivered' ? 'deliveries.undelivered' : `deliveries.status.${value}`),
        })),
  );
}

export async function sourceFilter(): Promise<Filter> {
  return choice(
    'sourceId',
    (await allSources()).map(({ id, name }) => ({ value: id, label: name })),
  );
}

export async function endpointFilter(): Promise<Filter> {
  return choice(
    'endpointId',
    (await allEndpoints()).map(({ id, name, url }) => ({ value: id, label: name ?? url })),
  );
}

/** All the filters of a log, named as in the API. */
export async function logFilters(of: 'deliveries' | 'events'): Promise<Filter[]> {
  const [t, timeZone] = await Promise.all([getTranslations(), getTimeZone()]);
  const extra = (
    name: 'type' | 'statusCode' | 'error' | 'attempt' | 'eventId' | 'isFilteredOut',
    options?: Option[],
  ): Filter => ({
    name,
    title: t(`fields.label.${name}`),
    label: t(`logs.any.${name}`),
    options,
    isExtra: true,
  });
  const time = (name: 'from' | 'to' | 'undeliveredAt' | 'failedAt'): Filter => ({
    name,
    title: `${t(`fields.label.${name}`)} (${timeZone})`,
    label: '',
    isTime: true,
    isExtra: true,
  });
  return [
    { name: 'q', title: t('fields.label.q'), label: t('events.searchHint') },
    await statusFilter(of),
    await endpointFilter(),
    await sourceFilter(),
    time('from'),
    time('to'),
    extra('type'),
    extra('statusCode'),
    ...(of === 'deliveries'
      ? [
          extra(
            'attempt',
            ATTEMPT_RESULTS.map((value) => ({ value, label: t(`logs.attempt.${value}`) })),
          ),
          extra(
            'error',
            FAILURE_CAUSES.map((value) => ({
              value,
              label: t(`deliveries.cause.${value}`, { status: value === 'redirect' ? '3xx' : '4xx/5xx' }),
            })),
          ),
          extra('eventId'),
          time('undeliveredAt'),
          time('failedAt'),
        ]
      : [
          extra(
            'isFilteredOut',
            (['true', 'false'] as const).map((value) => ({ value, label: t(`logs.isFilteredOut.${value}`) })),
          ),
        ]),
  ];
}
