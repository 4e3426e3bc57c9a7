import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { updateSourceAction } from '@/lib/entry/actions/sources';
import { sourceFormValues } from '@/lib/entry/dashboard/source-form';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/platform/duration';
import { providerOf } from '@/lib/providers/providers';
import type { Source } from '@/lib/sources/source';
import { Card } from '../ui/card';
import { SelectField, TextField } from '../ui/field';
import { Form, Submit } from '../ui/form';
import { useAmount } from '../ui/format';
import { HmacFields } from './hmac-fields';
import { PlaceFields } from './place-fields';

const TOLERANCES = [5 * MINUTE, 15 * MINUTE, HOUR, 6 * HOUR, DAY, 2 * DAY, 7 * DAY];

export function SourceSettings({ source }: { source: Source }): ReactNode {
  const t = useTranslations();
  const duration = useAmount('milliseconds', 'long');
  const current = source.toleranceSeconds;
  // The API can set a tolerance that is not on the list.
  const tolerances = [...new Set([...TOLERANCES, ...(current ? [current * SECOND] : [])])].sort((a, b) => a - b);
  return (
    <Card title={t('fields.settings')}>
      <Form
        action={updateSourceAction}
        values={{ id: source.id }}
        stored={sourceFormValues(source)}
        className="grid gap-5"
      >
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField name="name" label={t('fields.label.name')} defaultValue={source.name} />
          {!providerOf(source).isTimeless && (
            <SelectField
              name="toleranceSeconds"
              label={t('fields.label.toleranceSeconds')}
              hint={t('sources.toleranceHint')}
              defaultValue={String(current ?? 'off')}
              options={[
                ...tolerances.map((span) => ({ value: String(span / SECOND), label: duration(span) })),
                { value: 'off', label: t('sources.toleranceOff') },
              ]}
            />
          )}
        </div>
        {source.provider === 'omnibuy' && (
          <PlaceFields
            fields={[
              ['idPath', source.idPath, 'id'],
              ['typePath', source.typePath, 'type'],
              ['timePath', source.timePath, 'timestamp'],
            ]}
            hint={t('sources.pathsHint')}
          />
        )}
        {source.hmac && <HmacFields source={source} />}
        <Submit className="justify-self-start">{t('fields.save')}</Submit>
      </Form>
    </Card>
  );
}
