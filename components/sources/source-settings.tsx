import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { updateSourceAction } from '@/lib/actions/sources';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/platform/duration';
import type { Source } from '@/lib/sources/source';
import { Card } from '../ui/card';
import { SelectField, TextField } from '../ui/field';
import { Form, Submit } from '../ui/form';
import { useAmount } from '../ui/format';

const TOLERANCES = [5 * MINUTE, 15 * MINUTE, HOUR, 6 * HOUR, DAY, 2 * DAY, 7 * DAY];
const DEFAULT_PATHS = [
  ['idPath', 'id'],
  ['typePath', 'type'],
  ['timePath', 'timestamp'],
] as const;

export function SourceSettings({ source }: { source: Source }): ReactNode {
  const t = useTranslations();
  const duration = useAmount('milliseconds', 'long');
  const current = source.toleranceSeconds;
  // The API can set a tolerance that is not on the list.
  const tolerances = [...new Set([...TOLERANCES, ...(current ? [current * SECOND] : [])])].sort((a, b) => a - b);
  return (
    <Card title={t('fields.settings')}>
      <Form action={updateSourceAction} values={{ id: source.id }} className="grid gap-5">
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField name="name" label={t('fields.label.name')} defaultValue={source.name} />
          <SelectField
            key={current}
            name="toleranceSeconds"
            label={t('fields.label.toleranceSeconds')}
            hint={t('sources.toleranceHint')}
            defaultValue={String(current ?? 'off')}
            options={[
              ...tolerances.map((span) => ({ value: String(span / SECOND), label: duration(span) })),
              { value: 'off', label: t('sources.toleranceOff') },
            ]}
          />
        </div>
        <div className="grid gap-x-4 gap-y-2 sm:grid-cols-3">
          {DEFAULT_PATHS.map(([name, placeholder]) => (
            <TextField
              key={`${name}=${source[name]}`}
              name={name}
              label={t(`fields.label.${name}`)}
              defaultValue={source[name] ?? ''}
              placeholder={placeholder}
              optional
              className="font-mono"
            />
          ))}
          <p className="col-span-full text-code text-muted">{t('sources.pathsHint')}</p>
        </div>
        <Submit className="justify-self-start">{t('fields.save')}</Submit>
      </Form>
    </Card>
  );
}
