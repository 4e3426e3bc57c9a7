'use server';

import { withQuery } from '../dashboard/query';
import { sendRejectionOn, sendSelectedRejectionsOn } from '../../ingest/recover-rejections';
import { countsOfSelection } from '../../platform/each-selected';
import { DASHBOARD_WAIT_MS, recheckRejections } from '../../rechecks/recheck-rejections';
import {
  dismissGap,
  dismissMatchingRejections,
  dismissRejection,
  dismissRejections,
  dismissSelectedRejections,
} from '../../rejections/dismiss';
import { action } from './action';

export const recheckRejectionsAction = action(async (tenant, { id, text, t }) => {
  const counts = await recheckRejections(tenant, id(), DASHBOARD_WAIT_MS);
  const goTo = text('leave') && counts.recovered > 0 ? withQuery('/events', { sourceId: id() }) : undefined;
  return { message: t('rechecked', counts), goTo };
});

export const sendRejectionOnAction = action(async (tenant, { id, t }) => {
  const { eventId } = await sendRejectionOn(tenant, id());
  return { message: t('sentOn'), goTo: `/events/${eventId}` };
});

export const dismissRejectionAction = action(async (tenant, { id, t }) => {
  await dismissRejection(tenant, id());
  return { message: t('dismissed'), goTo: '/rejections' };
});

export const dismissRejectionsAction = action(async (tenant, { id, text, t }) => {
  const input = { sourceId: id(), reason: text('reason'), upTo: text('upTo') || undefined };
  return { message: t('rejectionsDismissed', await dismissRejections(tenant, input)) };
});

export const sendSelectedRejectionsOnAction = action(async (tenant, { text, t }) => {
  const { eventIds, ...result } = await sendSelectedRejectionsOn(tenant, { ids: text('ids') });
  const counts = countsOfSelection(result);
  const goTo = eventIds.length > 0 ? withQuery('/events', { ids: eventIds.join() }) : undefined;
  return { message: t('rejectionsSentOn', counts) + t('restOfSelection', counts), goTo };
});

export const dismissSelectedRejectionsAction = action(async (tenant, { text, t }) => {
  const counts = countsOfSelection(await dismissSelectedRejections(tenant, { ids: text('ids') }));
  return { message: t('rejectionsDismissed', { dismissed: counts.succeeded }) + t('restOfSelection', counts) };
});

export const dismissMatchingRejectionsAction = action(async (tenant, { text, t }) => {
  const filter = { sourceId: text('sourceId'), reason: text('reason'), upTo: text('upTo') || undefined };
  return { message: t('rejectionsDismissed', await dismissMatchingRejections(tenant, filter)) };
});

export const dismissGapAction = action(async (tenant, { id, t }) => {
  await dismissGap(tenant, id());
  return { message: t('gapDismissed') };
});
