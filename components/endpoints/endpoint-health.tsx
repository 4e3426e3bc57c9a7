import { Check, Pause } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { currentConcerns, currentFigure } from '@/lib/entry/dashboard/workspace';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import type { Undelivered } from '@/lib/logs/views';
import { Badge } from '../ui/badge';

export async function EndpointHealth({
  endpoint: { id, sourceIds, pausedAt, failingSince },
}: {
  endpoint: Endpoint;
}): Promise<ReactNode> {
  const count = async (status: Undelivered): Promise<number> =>
    (await currentFigure({ of: 'deliveries', status, endpointId: id })).count;
  const [t, failed, retrying, pending, concerns] = await Promise.all([
    getTranslations('endpoints.health'),
    count('failed'),
    count('retrying'),
    pausedAt ? count('pending') : 0,
    currentConcerns().then((all) => all.filter(({ subjectId }) => subjectId === id)),
  ]);
  return (
    <span className="flex flex-wrap gap-1.5">
      {sourceIds.length === 0 && <Badge tone="warning">{t('noSource')}</Badge>}
      {pausedAt && (
        <Badge tone="warning" icon={Pause}>
          {t('paused')}
        </Badge>
      )}
      {failingSince && !pausedAt && <Badge tone="warning">{t('failing')}</Badge>}
      {concerns.some(({ kind }) => kind === 'deliveries_late') && <Badge tone="warning">{t('late')}</Badge>}
      {failed > 0 && <Badge tone="danger">{t('failed', { count: failed })}</Badge>}
      {retrying + pending > 0 && (
        <Badge tone="warning">{t(pausedAt ? 'waiting' : 'retrying', { count: retrying + pending })}</Badge>
      )}
      {sourceIds.length > 0 && concerns.length === 0 && <Badge icon={Check}>{t('active')}</Badge>}
    </span>
  );
}
