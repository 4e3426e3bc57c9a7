'use server';

import type { z } from 'zod';
import { readEndpointSettings } from '../dashboard/stored-settings';
import { deleteEndpoint } from '../../endpoints/delete-endpoint';
import { pauseEndpoint, resumeEndpoint } from '../../endpoints/pause-endpoint';
import { removeHeader, setHeader } from '../../endpoints/change-headers';
import { countAsDelivered } from '../../endpoints/count-as-delivered';
import { createEndpoint } from '../../endpoints/create-endpoint';
import { previewRouting } from '../../routing/preview-routing';
import { revealEndpointSecret } from '../../endpoints/read-endpoints';
import { suggestRouting } from '../../routing/suggest-routing';
import {
  endEndpointOverlap,
  rotateEndpointSecret,
  updateEndpoint,
  type updateEndpointInput,
} from '../../endpoints/update-endpoint';
import { sendTestEvent } from '../../ingest/send-test-event';
import { countUndelivered } from '../../stats/count-undelivered';
import type { Tenant } from '../../tenancy/tenant';
import { action, type ActionResult, type Submission } from './action';
import { requestSettingsOf } from './request-form';
import { limitOf, ruleOf } from './routing-form';
import { saveChanges } from './save-changes';

export const createEndpointAction = action(async (tenant, { text, texts, t }) => {
  const { id } = await createEndpoint(tenant, {
    url: text('url'),
    name: text('name').trim() || null,
    sourceIds: texts('sourceIds'),
  });
  return { message: t('endpointCreated'), goTo: `/endpoints/${id}` };
});

function saveEndpoint(
  tenant: Tenant,
  submission: Submission,
  wanted: z.input<typeof updateEndpointInput>,
): Promise<ActionResult> {
  return saveChanges(tenant, submission, {
    wanted,
    read: (database) => readEndpointSettings(tenant, submission.id(), database),
    save: (tenant, changes) => updateEndpoint(tenant, submission.id(), changes),
  });
}

export const updateEndpointAction = action(async (tenant, submission) => {
  const { text } = submission;
  return saveEndpoint(tenant, submission, {
    url: text('url').trim(),
    name: text('name').trim() || null,
    ...requestSettingsOf(submission),
    rateLimit: limitOf(text('rateLimit')),
    concurrencyLimit: limitOf(text('concurrencyLimit')),
  });
});

export const routeEndpointAction = action(async (tenant, submission) =>
  saveEndpoint(tenant, submission, ruleOf(submission)),
);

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

export const setHeaderAction = action(async (tenant, submission) => {
  const { id, text, t } = submission;
  const header = { name: text('name'), value: text('value'), replace: !text('isNew') };
  return saveChanges(tenant, submission, {
    wanted: { value: header.value },
    read: async (database) => ({
      value: (await readEndpointSettings(tenant, id(), database)).headers.get(header.name),
    }),
    save: (tenant) => setHeader(tenant, id(), header),
    message: () => t('headerSaved'),
  });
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

export const revealEndpointSecretAction = action(async (tenant, { id }) => {
  const { version } = (await readEndpointSettings(tenant, id())).secret;
  return { ...(await revealEndpointSecret(tenant, id())), secretOf: version };
});

export const rotateEndpointSecretAction = action(async (tenant, { id, text, t }) => {
  await rotateEndpointSecret(tenant, id(), { overlap: text('overlap') });
  return { message: t('secretRotated') };
});

export const endEndpointOverlapAction = action(async (tenant, { id, text, t }) => {
  await endEndpointOverlap(tenant, id(), { previousSecret: text('previousSecret') || undefined });
  return { message: t('overlapEnded') };
});

export const deleteEndpointAction = action(async (tenant, { id, t }) => {
  const count = await countUndelivered(tenant, id());
  await deleteEndpoint(tenant, id());
  return { message: t('endpointDeleted', { count }), goTo: '/endpoints' };
});
