import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { sendEventAction } from '@/lib/entry/actions/events';
import { withQuery } from '@/lib/entry/dashboard/query';
import { allSources } from '@/lib/entry/dashboard/workspace';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import type { EventDetail } from '@/lib/events/event';
import { SkipReason } from '../routing/skip-reason';
import { ButtonLink } from '../ui/button';
import { Card } from '../ui/card';
import { ActionButton } from '../ui/form';
import { Notice } from '../ui/notice';
import { OrphanedNotice } from './orphaned-notice';
import { ReleaseButton } from './release-button';

/** Why an event has not gone where it could, and how to send it. `missed` are its source's endpoints without it. */
export async function EventNotice({ event, missed }: { event: EventDetail; missed: Endpoint[] }): Promise<ReactNode> {
  const t = await getTranslations();
  const { id, holdReason, status, sourceId, isTest, skips, type } = event;
  if (holdReason) {
    return (
      <Notice tone="warning" title={t(`events.holdReason.${holdReason}.title`)} actions={<ReleaseButton id={id} />}>
        {t(`events.holdReason.${holdReason}.text`)}
      </Notice>
    );
  }
  if (status === 'unrouted' && missed.length === 0) {
    if (!(await allSources()).some((source) => source.id === sourceId))
      return <OrphanedNotice sourceId={sourceId} count={1} eventId={id} />;
    const add = (
      <ButtonLink href={withQuery('/endpoints/new', { sourceId })} size="sm">
        {t('endpoints.add')}
      </ButtonLink>
    );
    return <Notice tone="warning" title={t('events.nowhere')} actions={add} />;
  }
  if (isTest) return null;
  return missed.map((endpoint) => (
    <Card
      key={endpoint.id}
      title={endpoint.name ?? endpoint.url}
      description={
        skips[endpoint.id] ? (
          <span className="wrap-anywhere">
            <SkipReason skip={skips[endpoint.id]!} type={type} />
          </span>
        ) : (
          t('events.notSent')
        )
      }
      actions={
        <ActionButton action={sendEventAction} values={{ id, endpointId: endpoint.id }} size="sm">
          {t('events.sendHere')}
        </ActionButton>
      }
    />
  ));
}
