'use server';

import { deleteEndpoint } from '../deliveries/delete-endpoint';
import { pauseEndpoint, resumeEndpoint } from '../deliveries/pause-endpoint';
import { createEndpoint } from '../endpoints/create-endpoint';
import { revealEndpointSecret } from '../endpoints/read-endpoints';
import { rotateEndpointSecret, updateEndpoint } from '../endpoints/update-endpoint';
import { sendTestEvent } from '../ingest/send-test-event';
import { action } from './action';

/** Changes the endpoint that the form names, or creates one. */
export const saveEndpointAction = action(async (tenant, { id, text, texts, t }) => {
  const fields = { url: text('url'), name: text('name').trim() || null, sourceIds: texts('sourceIds') };
  if (text('id')) {
    await updateEndpoint(tenant, id(), fields);
    return { message: t('saved') };
  }
  const created = await createEndpoint(tenant, fields);
  return { message: t('endpointCreated'), goTo: `/endpoints/${created.id}` };
});

export const sendTestEventAction = action(async (tenant, { id, t }) => {
  await sendTestEvent(tenant, id());
  return { message: t('testSent') };
});

export const pauseEndpointAction = action(async (tenant, { id, t }) => {
  await pauseEndpoint(tenant, id());
  return { message: t('paused') };
});

export const resumeEndpointAction = action(async (tenant, { id, t }) => {
  await resumeEndpoint(tenant, id());
  return { message: t('resumed') };
});

export const revealEndpointSecretAction = action((tenant, { id }) => revealEndpointSecret(tenant, id()));

export const rotateEndpointSecretAction = action(async (tenant, { id, text, t }) => {
  await rotateEndpointSecret(tenant, id(), { overlap: text('overlap') });
  return { message: t('secretRotated') };
});

export const deleteEndpointAction = action(async (tenant, { id, t }) => {
  await deleteEndpoint(tenant, id());
  return { message: t('endpointDeleted'), goTo: '/endpoints' };
});
