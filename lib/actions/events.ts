'use server';

import { releaseEvent, sendEvent } from '../deliveries/release-events';
import { startReplay } from '../replays/start-replay';
import { getSource } from '../sources/read-sources';
import { action } from './action';

export const releaseEventAction = action(async (tenant, { id, t }) => {
  const { status } = await releaseEvent(tenant, id());
  return { message: status === 'unrouted' ? t('releasedNowhere') : t('released', { count: 1 }) };
});

export const releaseHeldEventsAction = action(async (tenant, { t }) => {
  return { message: t('released', { count: (await startReplay(tenant, { action: 'release' })).total }) };
});

export const sendUnroutedEventsAction = action(async (tenant, { id, t }) => {
  const source = await getSource(tenant, id());
  return {
    message: t('sent', {
      count: (await startReplay(tenant, { action: 'release', filter: { status: 'unrouted', sourceId: source.id } }))
        .total,
    }),
  };
});

export const sendEventAction = action(async (tenant, { id, text, t }) => {
  await sendEvent(tenant, id(), { endpointId: text('endpointId') });
  return { message: t('sent', { count: 1 }) };
});
