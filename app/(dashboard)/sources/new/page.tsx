import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { Page, titleOf } from '@/components/shell/page';
import { Card } from '@/components/ui/card';
import { TextField } from '@/components/ui/field';
import { Form, Submit } from '@/components/ui/form';
import { createSourceAction } from '@/lib/actions/sources';

export const generateMetadata = titleOf('sources');

export default async function NewSourcePage(): Promise<ReactNode> {
  const t = await getTranslations();
  return (
    <Page section="sources" title={t('sources.new')} description={t('sources.emptyText')}>
      <Card>
        <Form action={createSourceAction} className="grid max-w-2xl gap-5">
          <TextField name="name" label={t('fields.label.name')} placeholder={t('sources.nameExample')} autoFocus />
          <TextField
            name="secret"
            label={t('fields.label.secret')}
            hint={t('sources.secretHint')}
            optional
            className="font-mono"
          />
          <Submit className="justify-self-start">{t('sources.add')}</Submit>
        </Form>
      </Card>
    </Page>
  );
}
