'use server';

import { dismissRejection, recheckRejections, sendRejectionOn } from '../ingest/recover-rejections';
import { action } from './action';

export const recheckRejectionsAction = action(async (tenant, { id, t }) => {
  return { message: t('rechecked', await recheckRejections(tenant, id())) };
});

export const sendRejectionOnAction = action(async (tenant, { id, t }) => {
  const { eventId } = await sendRejectionOn(tenant, id());
  return { message: t('sentOn'), goTo: `/events/${eventId}` };
});

export const dismissRejectionAction = action(async (tenant, { id, t }) => {
  await dismissRejection(tenant, id());
  return { message: t('dismissed'), goTo: '/rejections' };
});
