'use client';

import { LoaderCircle } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { use, useRef, useState, type ReactNode } from 'react';
import { previewReplayAction, startReplayAction } from '@/lib/entry/actions/replays';
import { withQuery, type Query } from '@/lib/entry/dashboard/query';
import { IfAllowed } from '../ui/access';
import type { ButtonLook } from '../ui/button';
import { Dialog, DialogButtons } from '../ui/dialog';
import { SelectField, type Option } from '../ui/field';
import { Form, Submit, SuccessContext } from '../ui/form';
import { useLiveAnswer } from '../ui/use-live-answer';
import { PeriodField, type Period } from './period-field';

/** A resend is a retry of what has succeeded. */
export type ReplayKind = 'retry' | 'resend' | 'cancel' | 'dismiss' | 'release' | 'discard' | 'send';

type ReplayProps = {
  kind: ReplayKind;
  filter: Query;
  /** Only these, rather than all that match. */
  ids?: string[];
  /** To choose from, for `send`. */
  endpoints?: Option[];
  /** Asks how far back to go, and suggests this. */
  period?: Period;
  onStarted?: () => void;
};

const DESTRUCTIVE: ReplayKind[] = ['cancel', 'dismiss', 'discard'];
const COUNTED_FIELDS = /^(kind|filter|ids|endpointId|period|from)$/;

/** How many the form around it would act on, and the button that starts it. */
function Confirmation({ kind, selected }: { kind: ReplayKind; selected: number }): ReactNode {
  const t = useTranslations('ui.replay');
  const anchor = useRef<HTMLParagraphElement>(null);
  const { count, error, field, isStale } = useLiveAnswer(anchor, previewReplayAction, COUNTED_FIELDS);
  const answer = count ? t(`${kind}.count`, { count: count.total }) : field === 'filter.from' ? t('chooseTime') : error;
  const hasWork = count && (count.total > 0 || !count.isExact);
  return (
    <>
      <p
        ref={anchor}
        aria-live="polite"
        className="flex min-h-11 items-center gap-2 rounded-lg border bg-canvas px-3 py-2 font-medium"
      >
        {isStale && <LoaderCircle className="motion-safe:animate-spin" />}
        {isStale ? t('counting') : answer}
      </p>
      {!isStale && hasWork && count.isExact && selected > count.total && (
        <p className="-mt-3 text-muted">{t('othersSkipped', { count: selected - count.total })}</p>
      )}
      {count?.isExact === false && <p className="-mt-3 text-muted">{t('maybeMore')}</p>}
      <DialogButtons>
        <Submit variant={DESTRUCTIVE.includes(kind) ? 'danger' : 'primary'} disabled={isStale || !hasWork}>
          {t(`${kind}.confirm`)}
        </Submit>
      </DialogButtons>
    </>
  );
}

function ReplayForm({ kind, filter, ids, endpoints = [], period, onStarted }: ReplayProps): ReactNode {
  const t = useTranslations('ui.replay');
  const close = use(SuccessContext);
  // As it was when the dialog opened: a selection that empties meanwhile must not come to mean all.
  const [selection] = useState(ids ?? []);
  const values = { kind: kind === 'resend' ? 'retry' : kind, filter: withQuery('', filter), ids: selection.join() };
  return (
    <SuccessContext value={() => (close?.(), onStarted?.())}>
      <Form action={startReplayAction} values={values} className="grid grid-cols-1 gap-5">
        {period && <PeriodField defaultValue={period} />}
        {kind === 'send' && (
          <div className="grid grid-cols-1 gap-3">
            <SelectField
              name="endpointId"
              label={t('target')}
              options={endpoints}
              defaultValue={endpoints[0]?.value ?? ''}
            />
            <label className="flex items-center gap-2">
              <input
                type="checkbox"
                name="ignoreFilters"
                defaultChecked={filter.status === 'skipped'}
                className="size-4 accent-ink"
              />
              {t('ignoreFilters')}
            </label>
          </div>
        )}
        <Confirmation kind={kind} selected={selection.length} />
      </Form>
    </SuccessContext>
  );
}

/** Shows how many it would act on, and then starts a replay. */
export function ReplayDialog({
  label,
  variant,
  ...replay
}: ReplayProps & Pick<ButtonLook, 'variant'> & { label?: string }): ReactNode {
  const t = useTranslations(`ui.replay.${replay.kind}`);
  return (
    <IfAllowed>
      <Dialog trigger={label ?? t('button')} title={t('confirm')} description={t('text')} size="sm" variant={variant}>
        <ReplayForm {...replay} />
      </Dialog>
    </IfAllowed>
  );
}
