import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { updateEndpointAction } from '@/lib/entry/actions/endpoints';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { Card } from '../ui/card';
import { TextField } from '../ui/field';
import { Form, Submit } from '../ui/form';
import { AddressFields } from './address-fields';
import { MoreOptions } from './more-options';
import { RequestFields } from './request-fields';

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

export function EndpointSettings({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const t = useTranslations();
  const { id, auth, forwardPath, successStatuses } = endpoint;
  return (
    <Card title={t('fields.settings')}>
      <Form action={updateEndpointAction} values={{ id }} className="grid grid-cols-1 gap-5">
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
            <RequestFields key={JSON.stringify([auth, forwardPath, successStatuses])} endpoint={endpoint} />
          </Part>
        </MoreOptions>
        <Submit className="justify-self-start">{t('fields.save')}</Submit>
      </Form>
    </Card>
  );
}
