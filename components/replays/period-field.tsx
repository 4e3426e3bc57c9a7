import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { SelectField, TextField } from '../ui/field';

const PERIODS = ['1h', '24h', '7d', '30d', 'ever', 'chosen'] as const;
export type Period = (typeof PERIODS)[number];

/** How far back a replay goes. It sends `period`, and `from` for a chosen time. */
export function PeriodField({ defaultValue }: { defaultValue: Period }): ReactNode {
  const t = useTranslations('ui.replay');
  const [period, setPeriod] = useState<string>(defaultValue);
  const [from, setFrom] = useState<string | null>(null);
  return (
    <>
      <SelectField
        name="period"
        label={t('received')}
        options={PERIODS.map((value) => ({ value, label: t(`period.${value}`) }))}
        defaultValue={defaultValue}
        onChange={({ target }) => (setPeriod(target.value), setFrom(null))}
      />
      {period === 'chosen' && (
        <TextField
          name="localFrom"
          type="datetime-local"
          max="9999-12-31T00:00"
          label={t('since')}
          // Only the browser knows which moment its user's clock time is.
          onChange={({ target }) => setFrom(new Date(target.value).toJSON())}
        />
      )}
      <input type="hidden" name="from" value={from ?? ''} />
    </>
  );
}
