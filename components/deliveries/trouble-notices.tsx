import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { currentFigure, currentTotals, pausedEndpointIds } from '@/lib/entry/dashboard/workspace';
import { CountButton } from '../ui/count-link';
import { Notice } from '../ui/notice';

type TroubleProps = { status: 'failed' | 'retrying'; endpointId?: string };

/** How many of the retrying deliveries Relevo will not try again until their endpoint is resumed. */
async function countPaused(endpointId: string | undefined): Promise<number> {
  const [retrying, pausedIds] = await Promise.all([
    (await currentTotals()).deliveries('retrying'),
    pausedEndpointIds(),
  ]);
  return pausedIds.filter((id) => !endpointId || id === endpointId).reduce((sum, id) => sum + (retrying[id] ?? 0), 0);
}

/** Shows nothing while no delivery has this status. */
export async function TroubleNotice({ status, endpointId }: TroubleProps): Promise<ReactNode> {
  const [t, figure] = await Promise.all([
    getTranslations('deliveries.trouble'),
    currentFigure({ of: 'deliveries', status, endpointId }),
  ]);
  const { count } = figure;
  if (count === 0) return null;
  const paused = status === 'retrying' ? await countPaused(endpointId) : 0;
  const kind = paused === count ? 'paused' : status;
  return (
    <Notice
      tone={status === 'failed' ? 'danger' : 'warning'}
      title={t(`${kind}.title`, { count })}
      actions={<CountButton {...figure}>{t('review')}</CountButton>}
    >
      {paused > 0 && paused < count ? t('somePaused', { count: paused }) : t(`${kind}.text`)}
    </Notice>
  );
}
