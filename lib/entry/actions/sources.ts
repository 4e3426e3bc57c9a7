'use server';

import { inputFor } from '../dashboard/provider-choices';
import { sourceFormValues, sourceInputOf } from '../dashboard/source-form';
import { readSourceSettings } from '../dashboard/stored-settings';
import { DASHBOARD_WAIT_MS, recheckRejections } from '../../rechecks/recheck-rejections';
import type { Algorithm, Encoding } from '../../providers/digest';
import type { HmacSettings } from '../../providers/hmac-settings';
import type { FieldPaths } from '../../providers/provider';
import { createSource } from '../../sources/create-source';
import { revealSourceSecret } from '../../sources/read-sources';
import type { Source } from '../../sources/source';
import {
  deleteSource,
  endSourceOverlap,
  replaceRelayUrl,
  rotateSourceSecret,
  updateSource,
} from '../../sources/update-source';
import type { Tenant } from '../../tenancy/tenant';
import { action, type ActionResult, type Submission } from './action';
import { saveChanges } from './save-changes';

/** A form has only the fields that its provider takes, and these read as empty in the others. */
function placesIn(text: (name: string) => string): FieldPaths & { hmac?: Partial<HmacSettings> } {
  const place = (name: string): string | null => text(name).trim() || null;
  const paths = { idPath: place('idPath'), typePath: place('typePath'), timePath: place('timePath') };
  if (!text('hmac.algorithm')) return paths;
  const hmac = {
    header: text('hmac.header'),
    algorithm: text('hmac.algorithm') as Algorithm,
    encoding: text('hmac.encoding') as Encoding,
    prefix: text('hmac.prefix'),
    idHeader: place('hmac.idHeader'),
    typeHeader: place('hmac.typeHeader'),
    timeHeader: place('hmac.timeHeader'),
  };
  return { ...paths, hmac };
}

export const createSourceAction = action(async (tenant, { text, t }) => {
  const { id } = await createSource(tenant, {
    name: text('name'),
    secret: text('secret').trim() || undefined,
    ...inputFor(text('provider')),
    ...placesIn(text),
  });
  return { message: t('sourceCreated'), goTo: `/sources/${id}/connection` };
});

export const updateSourceAction = action(async (tenant, submission) => {
  const { id, text } = submission;
  const tolerance = text('toleranceSeconds');
  return saveChanges(tenant, submission, {
    wanted: sourceFormValues({
      name: text('name').trim(),
      ...(tolerance && { toleranceSeconds: tolerance === 'off' ? null : Number(tolerance) }),
      ...placesIn(text),
    }),
    read: (database) => readSourceSettings(tenant, id(), database),
    save: (tenant, changes) => updateSource(tenant, id(), sourceInputOf(changes)),
  });
});

export const setTimePathAction = action(async (tenant, { id, text, t }) => {
  await updateSource(tenant, id(), { timePath: text('timePath') });
  return { message: t('saved') };
});

/** The provider may have had the new secret for a while, and what it sent meanwhile was rejected. */
async function afterNewSecret(tenant: Tenant, source: Source, message: string, t: Submission['t']): Promise<string> {
  const result = await recheckRejections(tenant, source.id, DASHBOARD_WAIT_MS);
  const count = source.previousSecrets.length;
  const sentences = [
    message,
    count > 0 && t('previousSecretsValid', { count }),
    result.checked > 0 && t('rechecked', result),
  ];
  return sentences.filter(Boolean).join(' ');
}

async function saveSecret(tenant: Tenant, submission: Submission): Promise<ActionResult> {
  const { id, text, t } = submission;
  return saveChanges(tenant, submission, {
    wanted: { secret: text('secret') },
    read: (database) => readSourceSettings(tenant, id(), database),
    save: (tenant, changes) => updateSource(tenant, id(), changes),
    message: (source) => afterNewSecret(tenant, source, t('secretSaved'), t),
  });
}

export const giveIssuedSecretAction = action(saveSecret);

export const setSourceSecretAction = action(saveSecret);

export const rotateSourceSecretAction = action(async (tenant, { id, text, t }) => {
  const source = await rotateSourceSecret(tenant, id(), {
    secret: text('secret').trim() || undefined,
    overlap: text('overlap'),
  });
  if (source.isRotated) return { message: await afterNewSecret(tenant, source, t('secretRotated'), t) };
  return { message: t('secretUnchanged', { count: source.previousSecrets.length }) };
});

export const endSourceOverlapAction = action(async (tenant, { id, text, t }) => {
  await endSourceOverlap(tenant, id(), { previousSecret: text('previousSecret') || undefined });
  return { message: t('overlapEnded') };
});

export const revealSourceSecretAction = action(async (tenant, { id }) => {
  const { version } = (await readSourceSettings(tenant, id())).secret;
  return { ...(await revealSourceSecret(tenant, id())), secretOf: version };
});

export const replaceRelayUrlAction = action(async (tenant, { id, t }) => {
  await replaceRelayUrl(tenant, id());
  return { message: t('relayUrlReplaced') };
});

export const deleteSourceAction = action(async (tenant, { id, t }) => {
  await deleteSource(tenant, id());
  return { message: t('sourceDeleted'), goTo: '/sources' };
});
