import { getFormatter, getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { DeliveryCard } from '@/components/deliveries/delivery-card';
import { RefreshWhilePending } from '@/components/deliveries/refresh-while-pending';
import { EventNotice } from '@/components/events/event-notice';
import { PastSkips } from '@/components/events/past-skips';
import { ReusedIdNotice } from '@/components/events/reused-id-notice';
import { RequestCards } from '@/components/logs/request-cards';
import { StatusBadge } from '@/components/logs/status-badge';
import { DeleteCard } from '@/components/shell/delete-card';
import { Page, titleOf } from '@/components/shell/page';
import { SourceName } from '@/components/sources/source-name';
import { Card, Facts } from '@/components/ui/card';
import { Time } from '@/components/ui/format';
import { deleteEventAction } from '@/lib/entry/actions/events';
import { bytesToShow } from '@/lib/entry/dashboard/body-view';
import { loadById, type IdProps } from '@/lib/entry/dashboard/load-by-id';
import { allEndpoints, replaysUnderWay } from '@/lib/entry/dashboard/workspace';
import { deliveriesOfEvent } from '@/lib/logs/get-delivery';
import { getEvent } from '@/lib/events/get-event';
import { getEventBodyStart } from '@/lib/events/get-event-body-start';

export const generateMetadata = titleOf('events');

export default async function EventPage(props: IdProps): Promise<ReactNode> {
  // Replays and deliveries before the event: if one ends between the reads, the page sees it under way and refreshes.
  const [t, format, endpoints] = await Promise.all([
    getTranslations(),
    getFormatter(),
    allEndpoints(),
    replaysUnderWay(),
  ]);
  const deliveries = await loadById(props, deliveriesOfEvent);
  const event = await loadById(props, getEvent);
  const bodyStart = await loadById(props, (tenant, id) => getEventBodyStart(tenant, id, bytesToShow(event)));
  const missed = endpoints.filter(
    ({ id, sourceIds }) =>
      sourceIds.includes(event.sourceId) && !deliveries.some(({ endpointId }) => endpointId === id),
  );
  return (
    <Page
      section="events"
      title={event.type ?? t('logs.noType')}
      badge={<StatusBadge of="events" status={event.status} />}
      description={event.isTest && t('events.isTest')}
    >
      <Card>
        <Facts
          facts={{
            [t('logs.column.source')]: <SourceName id={event.sourceId} isLink />,
            [t('logs.column.received')]: <Time date={event.receivedAt} show="both" />,
            [t('events.duplicates')]: format.number(event.duplicateCount),
            [t('events.id')]: <code className="text-code">{event.id}</code>,
            [t('events.externalId')]: <code className="text-code">{event.externalId}</code>,
          }}
        />
      </Card>
      <ReusedIdNotice event={event} />
      {deliveries.map((delivery) => (
        <DeliveryCard
          key={delivery.id}
          delivery={delivery}
          endpoint={endpoints.find(({ id }) => id === delivery.endpointId)}
        />
      ))}
      <EventNotice event={event} missed={missed} />
      <PastSkips event={event} except={missed} />
      <RequestCards
        eventId={event.id}
        headers={event.headers}
        path={event.path}
        size={event.size}
        bodyStart={bodyStart}
        downloadPath={`/events/${event.id}/body`}
      />
      <DeleteCard of="events" id={event.id} action={deleteEventAction} />
      <RefreshWhilePending deliveries={deliveries} />
    </Page>
  );
}
