'use server';

import type { z } from 'zod';
import { deleteEndpoint } from '../deliveries/delete-endpoint';
import { pauseEndpoint, resumeEndpoint } from '../deliveries/pause-endpoint';
import { removeHeader, setHeader } from '../endpoints/change-headers';
import { createEndpoint } from '../endpoints/create-endpoint';
import { previewRouting } from '../endpoints/preview-routing';
import { getEndpoint, revealEndpointSecret } from '../endpoints/read-endpoints';
import { suggestRouting } from '../endpoints/suggest-routing';
import { rotateEndpointSecret, updateEndpoint } from '../endpoints/update-endpoint';
import { sendTestEvent } from '../ingest/send-test-event';
import { parseDuration } from '../platform/duration';
import type { replayInput } from '../replays/replay';
import { previewReplay, startReplay } from '../replays/start-replay';
import type { Tenant } from '../tenancy/tenant';
import { action, type Submission } from './action';
import { limitOf, ruleOf } from './routing-form';

/** Changes the endpoint that the form names, or creates one. */
export const saveEndpointAction = action(async (tenant, submission) => {
  const { id, text, t } = submission;
  const fields = {
    url: text('url'),
    name: text('name').trim() || null,
    ...ruleOf(submission),
    rateLimit: limitOf(text('rateLimit')),
    concurrencyLimit: limitOf(text('concurrencyLimit')),
  };
  if (text('id')) {
    await updateEndpoint(tenant, id(), fields);
    return { message: t('saved') };
  }
  const created = await createEndpoint(tenant, fields);
  return { message: t('endpointCreated'), goTo: `/endpoints/${created.id}` };
});

export const suggestRoutingAction = action(async (tenant, { texts }) => ({
  suggestions: await suggestRouting(tenant, { sourceIds: texts('sourceIds') }),
}));

export const previewRoutingAction = action(async (tenant, submission) => ({
  preview: await previewRouting(tenant, ruleOf(submission)),
}));

export const setHeaderAction = action(async (tenant, { id, text, t }) => {
  await setHeader(tenant, id(), { name: text('name'), value: text('value') });
  return { message: t('headerSaved') };
});

export const removeHeaderAction = action(async (tenant, { id, text, t }) => {
  await removeHeader(tenant, id(), { name: text('name') });
  return { message: t('headerRemoved') };
});

async function replayOf(tenant: Tenant, { id, text }: Submission): Promise<z.input<typeof replayInput>> {
  await getEndpoint(tenant, id());
  const age = parseDuration(text('period'));
  const from = text('period') === 'ever' ? undefined : age ? new Date(Date.now() - age).toISOString() : text('from');
  return text('kind') === 'send'
    ? { action: 'send', endpointId: id(), filter: { from }, ignoreFilters: Boolean(text('ignoreFilters')) }
    : { action: 'retry', filter: { endpointId: id(), from } };
}

export const countEndpointReplayAction = action(async (tenant, submission) => ({
  count: await previewReplay(tenant, await replayOf(tenant, submission)),
}));

export const startEndpointReplayAction = action(async (tenant, submission) => {
  await startReplay(tenant, await replayOf(tenant, submission));
  return { message: submission.t('endpointReplayStarted') };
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
