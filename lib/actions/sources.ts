'use server';

import { createSource } from '../sources/create-source';
import { revealSourceSecret } from '../sources/read-sources';
import { deleteSource, replaceRelayUrl, rotateSourceSecret, updateSource } from '../sources/update-source';
import { action } from './action';

export const createSourceAction = action(async (tenant, { text, t }) => {
  const { id } = await createSource(tenant, { name: text('name'), secret: text('secret').trim() || undefined });
  return { message: t('sourceCreated'), goTo: `/sources/${id}` };
});

export const updateSourceAction = action(async (tenant, { id, text, t }) => {
  const tolerance = text('toleranceSeconds');
  await updateSource(tenant, id(), {
    name: text('name'),
    toleranceSeconds: tolerance === 'off' ? null : Number(tolerance),
    idPath: text('idPath').trim() || null,
    typePath: text('typePath').trim() || null,
    timePath: text('timePath').trim() || null,
  });
  return { message: t('saved') };
});

export const setTimePathAction = action(async (tenant, { id, text, t }) => {
  await updateSource(tenant, id(), { timePath: text('timePath') });
  return { message: t('saved') };
});

export const setSourceSecretAction = action(async (tenant, { id, text, t }) => {
  await updateSource(tenant, id(), { secret: text('secret') });
  return { message: t('secretSaved') };
});

export const rotateSourceSecretAction = action(async (tenant, { id, text, t }) => {
  await rotateSourceSecret(tenant, id(), { secret: text('secret').trim() || undefined, overlap: text('overlap') });
  return { message: t('secretRotated') };
});

export const revealSourceSecretAction = action((tenant, { id }) => revealSourceSecret(tenant, id()));

export const replaceRelayUrlAction = action(async (tenant, { id, t }) => {
  await replaceRelayUrl(tenant, id());
  return { message: t('relayUrlReplaced') };
});

export const deleteSourceAction = action(async (tenant, { id, t }) => {
  await deleteSource(tenant, id());
  return { message: t('sourceDeleted'), goTo: '/sources' };
});
