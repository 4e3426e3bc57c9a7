'use server';

import { deleteEndpoint } from '../../endpoints/delete-endpoint';
import { pauseEndpoint, resumeEndpoint } from '../../endpoints/pause-endpoint';
import { removeHeader, setHeader } from '../../endpoints/change-headers';
import { countAsDelivered } from '../../endpoints/count-as-delivered';
import { createEndpoint } from '../../endpoints/create-endpoint';
import { previewRouting } from '../../routing/preview-routing';
import { revealEndpointSecret } from '../../endpoints/read-endpoints';
import { suggestRouting } from '../../routing/suggest-routing';
import { endEndpointOverlap, rotateEndpointSecret, updateEndpoint } from '../../endpoints/update-endpoint';
import { sendTestEvent } from '../../ingest/send-test-event';
import { action } from './action';
import { requestSettingsOf } from './request-form';
import { limitOf, ruleOf } from './routing-form';

export const createEndpointAction = action(async (tenant, { text, texts, t }) => {
  const { id } = await createEndpoint(tenant, {
    url: text('url'),
    name: text('name').trim() || null,
    sourceIds: texts('sourceIds'),
  });
  return { message: t('endpointCreated'), goTo: `/endpoints/${id}` };
});

export const updateEndpointAction = action(async (tenant, submission) => {
  const { id, text, t } = submission;
  await updateEndpoint(tenant, id(), {
    url: text('url'),
    name: text('name').trim() || null,
    ...requestSettingsOf(submission),
    rateLimit: limitOf(text('rateLimit')),
    concurrencyLimit: limitOf(text('concurrencyLimit')),
  });
  return { message: t('saved') };
});

export const routeEndpointAction = action(async (tenant, submission) => {
  await updateEndpoint(tenant, submission.id(), ruleOf(submission));
  return { message: submission.t('saved') };
});

export const suggestRoutingAction = action(async (tenant, { texts }) => ({
  suggestions: await suggestRouting(tenant, { sourceIds: texts('sourceIds') }),
}));

export const previewRoutingAction = action(async (tenant, submission) => ({
  preview: await previewRouting(tenant, ruleOf(submission)),
}));

export const countAsDeliveredAction = action(async (tenant, { id, text, t }) => {
  await countAsDelivered(tenant, id(), Number(text('statusCode')));
  return { message: t('saved') };
});

export const setHeaderAction = action(async (tenant, { id, text, t }) => {
  await setHeader(tenant, id(), { name: text('name'), value: text('value'), replace: !text('isNew') });
  return { message: t('headerSaved') };
});

export const removeHeaderAction = action(async (tenant, { id, text, t }) => {
  await removeHeader(tenant, id(), { name: text('name') });
  return { message: t('headerRemoved') };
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

export const endEndpointOverlapAction = action(async (tenant, { id, text, t }) => {
  await endEndpointOverlap(tenant, id(), { previousSecret: text('previousSecret') || undefined });
  return { message: t('overlapEnded') };
});

export const deleteEndpointAction = action(async (tenant, { id, t }) => {
  await deleteEndpoint(tenant, id());
  return { message: t('endpointDeleted'), goTo: '/endpoints' };
});
