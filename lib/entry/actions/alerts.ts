'use server';

import { getLocale } from 'next-intl/server';
import type { AlertKind } from '../../alerts/alert';
import { allowedSilenceOf, ownerKindsOf, setAllowedSilence, setOwnerMail } from '../../alerts/alert-settings';
import { readChannels } from '../../alerts/channel';
import { createChannel, deleteChannel, revealChannelSecret, testChannel, updateChannel } from '../../alerts/channels';
import { channelFormValues } from '../dashboard/channel-form';
import { negotiateLocale } from '../../i18n/locale';
import { found } from '../../platform/errors';
import { action } from './action';
import { saveChanges } from './save-changes';

/** Changes the channel that the form names, or adds one. */
export const saveChannelAction = action(async (tenant, submission) => {
  const { id, text, texts, t } = submission;
  const wanted = { name: text('name').trim() || null, kinds: texts('kinds') as AlertKind[] };
  if (!text('id')) {
    const { language } = negotiateLocale(await getLocale());
    await createChannel(tenant, { ...wanted, address: text('address'), language });
    return { message: t('saved') };
  }
  return saveChanges(tenant, submission, {
    wanted,
    async read(database) {
      const [channel] = await readChannels({ id: id(), workspaceId: tenant.workspaceId }, database);
      return channelFormValues(found(channel, 'other'));
    },
    save: (tenant, changes) => updateChannel(tenant, id(), changes),
  });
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

export const setOwnerMailAction = action(async (tenant, submission) => {
  const kinds = submission.texts('kinds') as AlertKind[];
  return saveChanges(tenant, submission, {
    wanted: { kinds },
    read: async (database) => ({ kinds: await ownerKindsOf(tenant.workspaceId, database) }),
    save: (tenant) => setOwnerMail(tenant, { ownerKinds: kinds }),
  });
});

export const setAllowedSilenceAction = action(async (tenant, submission) => {
  const { id, text } = submission;
  const wanted = { seconds: text('seconds') ? Number(text('seconds')) : null };
  return saveChanges(tenant, submission, {
    wanted,
    read: async (database) => ({ seconds: await allowedSilenceOf(tenant, id(), database) }),
    save: (tenant) => setAllowedSilence(tenant, id(), wanted),
  });
});
