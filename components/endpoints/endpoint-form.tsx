import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { saveEndpointAction } from '@/lib/actions/endpoints';
import { allSources } from '@/lib/dashboard/workspace';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { ButtonLink } from '../ui/button';
import { CheckboxesField, TextField } from '../ui/field';
import { Form, Submit } from '../ui/form';
import { Notice } from '../ui/notice';

/** Edits `endpoint`, or adds one with `sourceId` ticked, else the first source. */
export async function EndpointForm({
  endpoint,
  sourceId,
}: {
  endpoint?: Endpoint;
  sourceId?: string;
}): Promise<ReactNode> {
  const [t, sources] = await Promise.all([getTranslations(), allSources()]);
  if (!sources[0]) {
    const add = (
      <ButtonLink href="/sources/new" size="sm">
        {t('sources.add')}
      </ButtonLink>
    );
    return <Notice title={t('endpoints.needsSource')} actions={add} />;
  }
  return (
    <Form action={saveEndpointAction} values={{ id: endpoint?.id }} className="grid max-w-2xl grid-cols-1 gap-5">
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
      <CheckboxesField
        name="sourceIds"
        label={t('endpoints.receivesFrom')}
        options={sources.map(({ id, name }) => ({ value: id, label: name }))}
        defaultValue={endpoint?.sourceIds ?? [sourceId ?? sources[0].id]}
      />
      <Submit className="justify-self-start">{t(endpoint ? 'fields.save' : 'endpoints.add')}</Submit>
    </Form>
  );
}
