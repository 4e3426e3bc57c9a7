import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { EndpointSettings } from '@/lib/entry/dashboard/stored-settings';
import { CheckboxesField, TextField } from '../ui/field';

/** Basic authentication, `successStatuses` and `forwardPath`. Stored credentials are never sent back to the page. */
export function RequestFields({ endpoint }: { endpoint: EndpointSettings }): ReactNode {
  const t = useTranslations('endpoints.request');
  const label = useTranslations('fields.label');
  const hasAuth = Boolean(endpoint.auth);
  const placeholder = hasAuth ? '••••••••' : undefined;
  return (
    <div className="grid max-w-2xl grid-cols-1 gap-5">
      <div className="grid gap-5 sm:grid-cols-2">
        <TextField
          name="auth.username"
          label={label('username')}
          hint={t(hasAuth ? 'authIsSet' : 'auth')}
          placeholder={placeholder}
          optional
        />
        <TextField
          name="auth.password"
          type="password"
          autoComplete="new-password"
          label={label('password')}
          hint={t('password')}
          placeholder={placeholder}
          optional
        />
      </div>
      {hasAuth && (
        <CheckboxesField
          name="removeAuth"
          label={label('auth')}
          options={[{ value: 'yes', label: t('removeAuth') }]}
          defaultValue={[]}
        />
      )}
      <TextField
        name="successStatuses"
        label={label('successStatuses')}
        hint={t('successStatuses')}
        placeholder="302, 409"
        defaultValue={endpoint.successStatuses.join(', ')}
        optional
      />
      <CheckboxesField
        name="forwardPath"
        label={label('forwardPath')}
        hint={t('forwardPathHint')}
        options={[{ value: 'yes', label: t('forwardPath') }]}
        defaultValue={endpoint.forwardPath ? ['yes'] : []}
      />
    </div>
  );
}
