import { Check } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import {
  changePasswordAction,
  mailVerificationLinkAction,
  setMailLanguageAction,
  signInWithProviderAction,
} from '@/lib/entry/actions/accounts';
import type { Account } from '@/lib/accounts/account';
import { signInProviders } from '@/lib/entry/session/sign-in-providers';
import { LANGUAGE_NAMES } from '@/lib/entry/session/preferences';
import { negotiateLocale } from '@/lib/i18n/locale';
import { isMailConfigured } from '@/lib/platform/mail';
import { OwnMailStatus } from '../alerts/own-mail-status';
import { Badge } from '../ui/badge';
import { Card } from '../ui/card';
import { SelectField } from '../ui/field';
import { ActionButton, Form, Submit } from '../ui/form';
import { FormDialog } from '../ui/form-dialog';
import { CurrentPasswordField, NewPasswordField } from './password-fields';

export function AddressCard({ email, isVerified, locale }: Account): ReactNode {
  const t = useTranslations('accounts.address');
  const hasMail = isMailConfigured();
  const { language } = negotiateLocale(locale);
  const title = (
    <span className="flex flex-wrap items-center gap-2">
      {email}
      {isVerified ? (
        <Badge icon={Check}>{t('verified')}</Badge>
      ) : (
        <Badge tone={hasMail ? 'warning' : 'neutral'}>{t('unverified')}</Badge>
      )}
    </span>
  );
  const send = (
    <ActionButton action={mailVerificationLinkAction} needs="viewer" size="sm">
      {t('send')}
    </ActionButton>
  );
  return (
    <Card
      label={email}
      title={title}
      description={t(!hasMail ? 'noMail' : isVerified ? 'text' : 'unverifiedText')}
      actions={hasMail && !isVerified && send}
    >
      {hasMail && (
        <>
          <OwnMailStatus />
          <Form
            action={setMailLanguageAction}
            stored={{ locale: language }}
            needs="viewer"
            className="flex flex-wrap items-end gap-3"
          >
            <SelectField
              name="locale"
              label={t('language')}
              options={Object.entries(LANGUAGE_NAMES).map(([value, label]) => ({ value, label }))}
              defaultValue={language}
            />
            <Submit variant="secondary">{t('save')}</Submit>
          </Form>
        </>
      )}
    </Card>
  );
}

export function PasswordCard({ email, hasPassword }: Account): ReactNode {
  const t = useTranslations('accounts.password');
  const dialog = (
    <FormDialog
      label={t(hasPassword ? 'change' : 'set')}
      description={t('effect')}
      action={changePasswordAction}
      needs="viewer"
    >
      {hasPassword && <CurrentPasswordField />}
      <NewPasswordField email={email} />
    </FormDialog>
  );
  return <Card title={t('title')} description={t(hasPassword ? 'effect' : 'none')} actions={dialog} />;
}

export function ProviderCards({ issuers }: Account): ReactNode {
  const t = useTranslations('accounts.providers');
  return signInProviders().map(({ id, name, issuer }) =>
    issuers.includes(issuer) ? (
      <Card
        key={id}
        title={name}
        description={t('connectedText', { name })}
        actions={<Badge icon={Check}>{t('connected')}</Badge>}
      />
    ) : (
      <Card
        key={id}
        title={name}
        description={t('connectText', { name })}
        actions={
          <ActionButton
            action={signInWithProviderAction}
            values={{ provider: id, next: '/account' }}
            needs="viewer"
            size="sm"
          >
            {t('connect')}
          </ActionButton>
        }
      />
    ),
  );
}
