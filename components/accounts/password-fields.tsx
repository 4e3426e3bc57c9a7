import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { TextField } from '../ui/field';

export function CurrentPasswordField(): ReactNode {
  const label = useTranslations('fields.label')('currentPassword');
  return <TextField name="currentPassword" type="password" label={label} autoComplete="current-password" />;
}

/** The hidden address tells a password manager which entry to update. */
export function NewPasswordField({ email }: { email: string }): ReactNode {
  const t = useTranslations();
  return (
    <>
      <input hidden readOnly autoComplete="username" value={email} />
      <TextField
        name="newPassword"
        type="password"
        label={t('fields.label.newPassword')}
        hint={t('accounts.passwordHint')}
        autoComplete="new-password"
      />
    </>
  );
}
