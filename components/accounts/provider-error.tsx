import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Notice } from '../ui/notice';

const EXPLAINED = [
  'provider_gave_no_address',
  'provider_not_connected',
  'provider_other_account',
  'sign_in_again',
  'sign_up_closed',
] as const;

/** The code comes from the address bar, so it only chooses among our own words. */
export function ProviderError({ code }: { code?: string }): ReactNode {
  const t = useTranslations();
  const known = EXPLAINED.find((explained) => explained === code);
  return (
    code && (
      <Notice tone="danger" title={t('accounts.providers.failed')}>
        {known ? t(`errors.${known}`) : t('accounts.providers.tryAgain')}
      </Notice>
    )
  );
}
