import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { setSourceSecretAction } from '@/lib/actions/sources';
import { TextField } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';

export function OwnSecretDialog({ id }: { id: string }): ReactNode {
  const t = useTranslations();
  return (
    <FormDialog
      label={t('sources.ownSecret.label')}
      confirm={t('fields.save')}
      description={t('sources.ownSecret.text')}
      action={setSourceSecretAction}
      id={id}
    >
      <TextField name="secret" label={t('fields.label.secret')} className="font-mono" />
    </FormDialog>
  );
}
