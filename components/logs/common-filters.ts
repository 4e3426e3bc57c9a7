import { getTranslations } from 'next-intl/server';
import { allEndpoints, allSources } from '@/lib/dashboard/workspace';
import { DELIVERY_STATUSES } from '@/lib/deliveries/delivery';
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
      : DELIVERY_STATUSES.map((value) => ({ value, label: t(`deliveries.status.${value}`) })),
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
