'use server';

import { currentViewer } from '../session/current-viewer';
import { issueApiKey, revokeApiKey } from '../../tenancy/api-keys';
import { action } from './action';

export const createApiKeyAction = action(async (tenant, { text, t }) => {
  const input = { name: text('name'), access: text('access') };
  const { id, key } = await issueApiKey(tenant, input, (await currentViewer()).userId);
  return { secret: key, secretOf: id, message: t('keyCreated') };
});

export const revokeApiKeyAction = action(async (tenant, { id, t }) => {
  await revokeApiKey(tenant, id());
  return { message: t('keyRevoked') };
});
