'use client';

import { useTranslations } from 'next-intl';
import { useRef, useState, type ReactNode } from 'react';
import { countEndpointReplayAction } from '@/lib/actions/endpoints';
import { DialogButtons } from '../ui/dialog';
import { CheckboxesField, SelectField, TextField } from '../ui/field';
import { Submit } from '../ui/form';
import { useLiveAnswer } from '../ui/use-live-answer';

const PERIODS = ['1h', '24h', '7d', '30d', 'ever', 'chosen'] as const;
const REPLAY_FIELDS = /^(id|kind|period|from)$/;

/** Since when, then how many that makes, then the button. */
export function ReplayFields({ kind }: { kind: 'retry' | 'send' }): ReactNode {
  const t = useTranslations('routing.replay');
  const shared = useTranslations('ui.replay');
  const anchor = useRef<HTMLParagraphElement>(null);
  const [period, setPeriod] = useState<string>(kind === 'retry' ? 'ever' : '24h');
  const [from, setFrom] = useState<string | null>(null);
  const { count, error, isStale } = useLiveAnswer(anchor, countEndpointReplayAction, REPLAY_FIELDS);
  return (
    <>
      <input type="hidden" name="kind" value={kind} />
      <SelectField
        name="period"
        label={t('received')}
        options={PERIODS.map((value) => ({ value, label: t(`period.${value}`) }))}
        defaultValue={period}
        onChange={({ target }) => (setPeriod(target.value), setFrom(null))}
      />
      {period === 'chosen' && (
        <TextField
          name="localFrom"
          type="datetime-local"
          label={t('since')}
          // Only the browser knows which moment its user's clock time is.
          onChange={({ target }) => setFrom(new Date(target.value).toJSON())}
        />
      )}
      <input type="hidden" name="from" value={from ?? ''} />
      {kind === 'send' && (
        <CheckboxesField
          name="ignoreFilters"
          label={t('rule')}
          options={[{ value: 'yes', label: t('ignoreRule') }]}
          defaultValue={[]}
        />
      )}
      <p ref={anchor} aria-live="polite" className="rounded-lg bg-raised px-3 py-2 font-medium">
        {period === 'chosen' && !from
          ? t('chooseTime')
          : isStale
            ? t('counting')
            : (error ?? t(`${kind}.count`, { count: count?.total ?? 0 }))}
      </p>
      {count?.isExact === false && <p className="-mt-3 text-muted">{shared('maybeMore')}</p>}
      <DialogButtons>
        <Submit disabled={isStale || !count || (count.isExact && count.total === 0)}>{t(`${kind}.confirm`)}</Submit>
      </DialogButtons>
    </>
  );
}
