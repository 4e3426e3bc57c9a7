'use server';

import { eventAsCurl } from '../../exports/event-as-curl';
import { releaseEvent, sendEvent } from '../../routing/release-events';
import { startReplay } from '../../replays/start-replay';
import { countsOfSelection } from '../../platform/each-selected';
import { deleteEvent, deleteSelectedEvents } from '../../retention/delete-event';
import { getSource } from '../../sources/read-sources';
import { action } from './action';

export const releaseEventAction = action(async (tenant, { id, t }) => {
  const { status, isFilteredOut } = await releaseEvent(tenant, id());
  if (isFilteredOut) return { message: t('releasedSkipped') };
  return { message: t(status === 'unrouted' ? 'releasedNowhere' : 'released') };
});

export const sendUnroutedEventsAction = action(async (tenant, { id, t }) => {
  const filter = { status: 'unrouted', sourceId: (await getSource(tenant, id())).id, isFilteredOut: false };
  const { total } = await startReplay(tenant, { action: 'release', filter });
  return { message: t('releasing', { count: total }) };
});

export const sendEventAction = action(async (tenant, { id, text, t }) => {
  await sendEvent(tenant, id(), { endpointId: text('endpointId') });
  return { message: t('sent') };
});

export const eventAsCurlAction = action(async (tenant, { id, text }) => ({
  curl: await eventAsCurl(tenant, id(), { endpointId: text('endpointId') || undefined }),
}));

export const deleteEventAction = action(async (tenant, { id, t }) => {
  await deleteEvent(tenant, id());
  return { message: t('eventDeleted'), goTo: '/events' };
});

export const deleteSelectedEventsAction = action(async (tenant, { text, t }) => {
  const counts = countsOfSelection(await deleteSelectedEvents(tenant, { ids: text('ids') }));
  return { message: t('eventsDeleted', counts) + t('restOfSelection', counts) };
});
