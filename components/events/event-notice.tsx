import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { sendEventAction } from '@/lib/actions/events';
import { withQuery } from '@/lib/dashboard/query';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import type { EventDetail } from '@/lib/events/event';
import { SkipReason } from '../routing/skip-reason';
import { ButtonLink } from '../ui/button';
import { Card } from '../ui/card';
import { ActionButton } from '../ui/form';
import { Notice } from '../ui/notice';
import { ReleaseButton } from './release-button';

/** Why an event has not gone where it could, and how to send it. `missed` are its source's endpoints without it. */
export function EventNotice({ event, missed }: { event: EventDetail; missed: Endpoint[] }): ReactNode {
  const t = useTranslations();
  const { id, holdReason, status, sourceId, isTest, skips, type } = event;
  if (holdReason) {
    return (
      <Notice tone="warning" title={t(`events.holdReason.${holdReason}.title`)} actions={<ReleaseButton id={id} />}>
        {t(`events.holdReason.${holdReason}.text`)}
      </Notice>
    );
  }
  if (status === 'unrouted' && missed.length === 0) {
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
