import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { removeHeaderAction, setHeaderAction } from '@/lib/entry/actions/endpoints';
import type { EndpointSettings } from '@/lib/entry/dashboard/stored-settings';
import { Card } from '../ui/card';
import { TextField } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';

/** Only the names are here: a value is never sent back to the page. */
export function HeadersCard({ endpoint: { id, headers } }: { endpoint: EndpointSettings }): ReactNode {
  const t = useTranslations('endpoints.headers');
  const value = <TextField name="value" label={t('value')} placeholder="Bearer …" />;
  return (
    <Card
      flush
      title={t('title')}
      description={t('text')}
      actions={
        <FormDialog label={t('add')} description={t('addText')} action={setHeaderAction} id={id}>
          <input type="hidden" name="isNew" value="true" />
          <TextField name="name" label={t('name')} placeholder="Authorization" />
          {value}
        </FormDialog>
      }
    >
      {headers.size > 0 && (
        <ul className="divide-y">
          {[...headers].map(([name, version]) => (
            <li key={name} className="flex flex-wrap items-center gap-2 px-4 py-2.5 sm:px-5">
              <code className="min-w-0 flex-1 basis-full sm:basis-48 text-code wrap-anywhere">
                {name}: <span className="text-muted">••••••••</span>
              </code>
              <FormDialog
                label={t('replace')}
                description={t('replaceText', { name })}
                action={setHeaderAction}
                id={id}
                stored={{ value: version }}
              >
                <input type="hidden" name="name" value={name} />
                {value}
              </FormDialog>
              <FormDialog
                isDestructive
                label={t('remove')}
                description={t('removeText', { name })}
                action={removeHeaderAction}
                id={id}
              >
                <input type="hidden" name="name" value={name} />
              </FormDialog>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
