import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { TextField } from '../ui/field';

/** The URL and the name. Without an endpoint, for a new one. */
export function AddressFields({ endpoint }: { endpoint?: Pick<Endpoint, 'url' | 'name'> }): ReactNode {
  const t = useTranslations();
  return (
    <div className="grid grid-cols-1 gap-5 md:grid-cols-[2fr_1fr]">
      <TextField
        name="url"
        inputMode="url"
        label={t('fields.label.url')}
        hint={t(endpoint ? 'endpoints.urlChangeHint' : 'endpoints.urlHint')}
        placeholder="https://shop.example/webhooks"
        defaultValue={endpoint?.url}
        autoFocus={!endpoint}
      />
      <TextField
        name="name"
        label={t('fields.label.name')}
        placeholder={t('endpoints.nameExample')}
        defaultValue={endpoint?.name ?? ''}
        optional
      />
    </div>
  );
}
