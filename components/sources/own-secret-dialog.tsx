import { useTranslations } from 'next-intl';
import { use, type ReactNode } from 'react';
import { setSourceSecretAction } from '@/lib/entry/actions/sources';
import { choiceOf } from '@/lib/entry/dashboard/provider-choices';
import { sourceSecretVersion } from '@/lib/entry/dashboard/workspace';
import type { Source } from '@/lib/sources/source';
import { TextField } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';
import { useProviderWords } from './provider-words';

export function OwnSecretDialog({ source, children }: { source: Source; children?: ReactNode }): ReactNode {
  const t = useTranslations();
  const words = useProviderWords(choiceOf(source));
  if (source.awaitsSecret) return null;
  return (
    <FormDialog
      label={t('sources.ownSecret.label', words)}
      confirm={t('fields.save')}
      description={t('sources.ownSecret.text', words)}
      action={setSourceSecretAction}
      id={source.id}
      stored={{ secret: use(sourceSecretVersion(source.id)) }}
    >
      {children}
      <TextField name="secret" label={t('fields.label.secret')} className="font-mono" />
    </FormDialog>
  );
}
