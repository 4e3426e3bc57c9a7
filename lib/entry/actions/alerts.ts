'use server';

import { getLocale } from 'next-intl/server';
import type { AlertKind } from '../../alerts/alert';
import { setAllowedSilence, setOwnerMail } from '../../alerts/alert-settings';
import { createChannel, deleteChannel, revealChannelSecret, testChannel, updateChannel } from '../../alerts/channels';
import { negotiateLocale } from '../../i18n/locale';
import { action } from './action';

/** Changes the channel that the form names, or adds one. */
export const saveChannelAction = action(async (tenant, { id, text, texts, t }) => {
  const kinds = texts('kinds') as AlertKind[];
  const name = text('name').trim() || null;
  if (text('id')) await updateChannel(tenant, id(), { name, kinds });
  else
    await createChannel(tenant, {
      address: text('address'),
      name,
      kinds,
      language: negotiateLocale(await getLocale()).language,
    });
  return { message: t('saved') };
});

export const testChannelAction = action(async (tenant, { id, t }) => {
  await testChannel(tenant, id(), await getLocale());
  return { message: t('alertTested') };
});

export const revealChannelSecretAction = action((tenant, { id }) => revealChannelSecret(tenant, id()));

export const deleteChannelAction = action(async (tenant, { id, t }) => {
  await deleteChannel(tenant, id());
  return { message: t('channelDeleted') };
});

export const setOwnerMailAction = action(async (tenant, { texts, t }) => {
  await setOwnerMail(tenant, { ownerKinds: texts('kinds') as AlertKind[] });
  return { message: t('saved') };
});

export const setAllowedSilenceAction = action(async (tenant, { id, text, t }) => {
  await setAllowedSilence(tenant, id(), { seconds: text('seconds') ? Number(text('seconds')) : null });
  return { message: t('saved') };
});
