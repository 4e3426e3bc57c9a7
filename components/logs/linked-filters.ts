import { getTranslations } from 'next-intl/server';
import { nameOf } from '@/lib/entry/dashboard/name-of';
import type { Query } from '@/lib/entry/dashboard/query';
import { REPLAY_RESULTS } from '@/lib/queue/replay-rows';
import type { Filter } from './filters';

/** Only a link sets these, so they have no field until it has. */
export const LINKED_FILTERS = ['replayId', 'replayResult', 'ids'];

/** Adds a field for each filter that a link has set, and the name of a deleted source or endpoint that is filtered by. */
export async function withLinkedFilters(filters: Filter[], query: Query): Promise<Filter[]> {
  const t = await getTranslations();
  const { replayId, ids } = query;
  const field = (name: 'replayId' | 'replayResult' | 'ids', options: Filter['options']): Filter => ({
    name,
    title: t(`fields.label.${name}`),
    label: t(`logs.any.${name}`),
    options,
  });
  const results = REPLAY_RESULTS.map((value) => ({ value, label: t(`replays.resultFilter.${value}`) }));

  async function withName(filter: Filter): Promise<Filter> {
    const { name, options = [] } = filter;
    const value = query[name];
    if (!value || !/^(source|endpoint)Id$/.test(name) || options.some((option) => option.value === value))
      return filter;
    const label = await nameOf(name === 'sourceId' ? 'source' : 'endpoint', value);
    return { ...filter, options: [...options, { value, label }] };
  }

  return [
    ...(await Promise.all(filters.map(withName))),
    ...(replayId
      ? [field('replayId', [{ value: replayId, label: t('logs.oneReplay') }]), field('replayResult', results)]
      : []),
    ...(ids ? [field('ids', [{ value: ids, label: t('logs.chosenRows', { count: ids.split(',').length }) }])] : []),
  ];
}
