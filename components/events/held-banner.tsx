import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { currentFigure } from '@/lib/entry/dashboard/workspace';
import { RefreshDuring } from '../replays/refresh-while-running';
import { ReplayDialog } from '../replays/replay-dialog';
import { CountButton } from '../ui/count-link';
import { Notice } from '../ui/notice';

/** On the list itself, the toolbar releases what is selected or filtered there. */
export async function HeldBanner({ isOnList }: { isOnList?: boolean }): Promise<ReactNode> {
  const [t, held] = await Promise.all([
    getTranslations('events.held'),
    currentFigure({ of: 'events', status: 'held' }),
  ]);
  const { count } = held;
  if (count === 0) return null;
  return (
    <Notice
      tone="warning"
      title={t('banner', { count })}
      actions={
        !isOnList && (
          <>
            <CountButton {...held}>{t('review')}</CountButton>
            <ReplayDialog kind="release" label={t('releaseAll')} variant="primary" filter={{}} />
          </>
        )
      }
    >
      {t('bannerText')}
      <RefreshDuring action="release" />
    </Notice>
  );
}
