import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { releaseHeldEventsAction } from '@/lib/actions/events';
import { replaysUnderWay, waitingCount } from '@/lib/dashboard/workspace';
import { ButtonLink } from '../ui/button';
import { ActionButton } from '../ui/form';
import { Notice } from '../ui/notice';
import { Refresh } from '../ui/refresh';

export async function HeldBanner({ isOnList }: { isOnList?: boolean }): Promise<ReactNode> {
  const [t, count] = await Promise.all([getTranslations('events.held'), waitingCount('held')]);
  if (count === 0) return null;
  const isReleasing = (await replaysUnderWay()).some(({ action }) => action === 'release');
  return (
    <Notice
      tone="warning"
      title={t('banner', { count })}
      actions={
        <>
          {!isOnList && (
            <ButtonLink href="/held" size="sm">
              {t('review')}
            </ButtonLink>
          )}
          <ActionButton action={releaseHeldEventsAction} variant="primary" size="sm">
            {t('releaseAll')}
          </ActionButton>
        </>
      }
    >
      {t('bannerText')}
      {isReleasing && <Refresh seconds={1} />}
    </Notice>
  );
}
