import { Check, Pause } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { failedByEndpoint, retryingByEndpoint } from '@/lib/entry/dashboard/workspace';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { Badge } from '../ui/badge';

export async function EndpointHealth({
  endpoint: { id, sourceIds, pausedAt, failingSince },
}: {
  endpoint: Endpoint;
}): Promise<ReactNode> {
  const [t, { [id]: failed = 0 }, { [id]: retrying = 0 }] = await Promise.all([
    getTranslations('endpoints.health'),
    failedByEndpoint(),
    retryingByEndpoint(),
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
      {failed > 0 && <Badge tone="danger">{t('failed', { count: failed })}</Badge>}
      {retrying > 0 && <Badge tone="warning">{t('retrying', { count: retrying })}</Badge>}
      {sourceIds.length > 0 && !pausedAt && !failingSince && failed + retrying === 0 && (
        <Badge icon={Check}>{t('active')}</Badge>
      )}
    </span>
  );
}
