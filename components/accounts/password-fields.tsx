import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { TextField } from '../ui/field';

/** For signing in, or for signing up if it `isNew`. */
export function PasswordField({ isNew }: { isNew: boolean }): ReactNode {
  const t = useTranslations();
  return (
    <TextField
      name="password"
      type="password"
      label={t('fields.label.password')}
      hint={isNew ? t('accounts.passwordHint') : undefined}
      autoComplete={isNew ? 'new-password' : 'current-password'}
    />
  );
}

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
