'use server';

import { deleteEvent } from '../retention/delete-event';
import { action } from './action';

export const deleteEventAction = action(async (tenant, { id, t }) => {
  await deleteEvent(tenant, id());
  return { message: t('eventDeleted'), goTo: '/events' };
});
