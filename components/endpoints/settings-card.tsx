import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { updateEndpointAction } from '@/lib/entry/actions/endpoints';
import { valuesOf } from '@/lib/entry/dashboard/form-changes';
import type { EndpointSettings } from '@/lib/entry/dashboard/stored-settings';
import { Card } from '../ui/card';
import { TextField } from '../ui/field';
import { Form, Submit } from '../ui/form';
import { AddressFields } from './address-fields';
import { MoreOptions } from './more-options';
import { RequestFields } from './request-fields';

const FIELDS = ['url', 'name', 'rateLimit', 'concurrencyLimit', 'auth', 'forwardPath', 'successStatuses'] as const;

function Part({ title, text, children }: { title: string; text: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-4 border-t pt-5">
      <div>
        <h3 className="font-semibold">{title}</h3>
        <p className="mt-0.5 text-muted">{text}</p>
      </div>
      {children}
    </div>
  );
}

export function SettingsCard({ endpoint }: { endpoint: EndpointSettings }): ReactNode {
  const t = useTranslations();
  const { id, auth, forwardPath, successStatuses } = endpoint;
  return (
    <Card title={t('fields.settings')}>
      <Form
        action={updateEndpointAction}
        values={{ id }}
        stored={valuesOf(endpoint, FIELDS)}
        className="grid grid-cols-1 gap-5"
      >
        <AddressFields endpoint={endpoint} />
        <Part title={t('routing.limits.title')} text={t('routing.limits.text')}>
          <div className="grid max-w-2xl gap-5 sm:grid-cols-2">
            {(['rateLimit', 'concurrencyLimit'] as const).map((name) => (
              <TextField
                key={name}
                name={name}
                inputMode="numeric"
                label={t(`fields.label.${name}`)}
                hint={t(`routing.limits.${name}`)}
                defaultValue={endpoint[name] ?? ''}
                optional
              />
            ))}
          </div>
        </Part>
        <MoreOptions
          label={t('endpoints.request.more')}
          isInUse={Boolean(auth) || forwardPath || successStatuses.length > 0}
        >
          <Part title={t('endpoints.request.title')} text={t('endpoints.request.text')}>
            <RequestFields endpoint={endpoint} />
          </Part>
        </MoreOptions>
        <Submit className="justify-self-start">{t('fields.save')}</Submit>
      </Form>
    </Card>
  );
}
