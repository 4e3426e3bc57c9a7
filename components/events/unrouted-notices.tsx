import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { sendUnroutedEventsAction } from '@/lib/entry/actions/events';
import { withQuery } from '@/lib/entry/dashboard/query';
import { allEndpoints, allSources, currentFigure, waitingCounts } from '@/lib/entry/dashboard/workspace';
import type { Source } from '@/lib/sources/source';
import { RefreshDuring } from '../replays/refresh-while-running';
import { ButtonLink } from '../ui/button';
import { CountButton } from '../ui/count-link';
import { ActionButton } from '../ui/form';
import { Notice } from '../ui/notice';
import { OrphanedNotice } from './orphaned-notice';

async function UnroutedNotice({ source: { id, name }, count }: { source: Source; count: number }): Promise<ReactNode> {
  const t = await getTranslations();
  const endpoints = (await allEndpoints()).filter(({ sourceIds }) => sourceIds.includes(id)).length;
  return (
    <Notice
      tone="warning"
      title={t('events.unrouted.title', { count, source: name })}
      actions={
        <>
          <CountButton {...await currentFigure({ of: 'events', status: 'unrouted', sourceId: id })}>
            {t('events.orphaned.review')}
          </CountButton>
          {endpoints > 0 ? (
            <ActionButton action={sendUnroutedEventsAction} values={{ id }} variant="primary" size="sm">
              {t('events.unrouted.send', { count })}
            </ActionButton>
          ) : (
            <ButtonLink href={withQuery('/endpoints/new', { sourceId: id })} size="sm">
              {t('endpoints.add')}
            </ButtonLink>
          )}
        </>
      }
    >
      {t('events.unrouted.text', { endpoints })}
      <RefreshDuring action="release" />
    </Notice>
  );
}

/** For each of these sources, or of all, whose events arrived before it had an endpoint. */
export async function UnroutedNotices({ sourceIds }: { sourceIds?: string[] }): Promise<ReactNode> {
  const [sources, waiting] = await Promise.all([allSources(), waitingCounts()]);
  return waiting
    .filter(({ status, sourceId }) => status === 'unrouted' && (sourceIds?.includes(sourceId) ?? true))
    .sort((one, other) => (one.sourceId < other.sourceId ? -1 : 1))
    .map(({ sourceId, count }) => {
      const source = sources.find(({ id }) => id === sourceId);
      return source ? (
        <UnroutedNotice key={sourceId} source={source} count={count} />
      ) : (
        <OrphanedNotice key={sourceId} sourceId={sourceId} count={count} />
      );
    });
}
