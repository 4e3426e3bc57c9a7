import { getTranslations } from 'next-intl/server';
import { cache } from 'react';
import { currentTenant } from '../session/current-viewer';
import { namesOf } from '../../logs/names';
import { idSchema } from '../../platform/input';
import { allEndpoints, allSources } from './workspace';

/** What a source or an endpoint is called. One that is gone says so, and has no page to link to. */
export const nameOf = cache(async (kind: 'source' | 'endpoint', id: string): Promise<string> => {
  const all: { id: string; name: string | null; url: string | null }[] = await (kind === 'source'
    ? allSources()
    : allEndpoints());
  const present = all.find((other) => other.id === id);
  if (present) return present.name ?? present.url ?? '';
  // The id can come from the address, where anything can stand.
  const name = idSchema.safeParse(id).success && (await namesOf(await currentTenant(), [id])).get(id);
  const t = await getTranslations('logs.deleted');
  return name ? t('named', { name }) : t(kind);
});
