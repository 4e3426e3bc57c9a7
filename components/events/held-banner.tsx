import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { releaseHeldEventsAction } from '@/lib/entry/actions/events';
import { currentFigure } from '@/lib/entry/dashboard/workspace';
import { RefreshDuring } from '../replays/refresh-while-running';
import { CountButton } from '../ui/count-link';
import { ActionButton } from '../ui/form';
import { Notice } from '../ui/notice';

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
        <>
          {!isOnList && <CountButton {...held}>{t('review')}</CountButton>}
          <ActionButton action={releaseHeldEventsAction} variant="primary" size="sm">
            {t('releaseAll')}
          </ActionButton>
        </>
      }
    >
      {t('bannerText')}
      <RefreshDuring action="release" />
    </Notice>
  );
}
