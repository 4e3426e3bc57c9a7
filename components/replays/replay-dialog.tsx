'use client';

import { LoaderCircle } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { use, useEffect, useState, type ReactNode } from 'react';
import type { ActionResult } from '@/lib/actions/action';
import { previewReplayAction, startReplayAction } from '@/lib/actions/replays';
import { withQuery, type Query } from '@/lib/dashboard/query';
import { IfAllowed } from '../ui/access';
import type { ButtonLook } from '../ui/button';
import { Dialog, DialogButtons } from '../ui/dialog';
import { Select, type Option } from '../ui/field';
import { Form, Submit, SuccessContext } from '../ui/form';

/** A resend is a retry of what has succeeded. */
export type ReplayKind = 'retry' | 'resend' | 'cancel' | 'dismiss' | 'release' | 'discard' | 'send';

type ReplayProps = {
  kind: ReplayKind;
  filter: Query;
  /** Only these, rather than all that match. */
  ids?: string[];
  /** To choose from, for `send`. */
  endpoints?: Option[];
  onStarted?: () => void;
};

const DESTRUCTIVE: ReplayKind[] = ['cancel', 'dismiss', 'discard'];

/** What the form would act on, counted anew when its values change. */
function usePreview(values: Record<string, string>): ActionResult | undefined {
  const t = useTranslations('ui');
  const asked = String(new URLSearchParams(values));
  const unreachable = t('unreachable');
  const [answers, setAnswers] = useState<Record<string, ActionResult>>({});
  useEffect(() => {
    const form = new FormData();
    for (const [name, value] of new URLSearchParams(asked)) form.set(name, value);
    void previewReplayAction(form)
      .catch(() => ({ error: unreachable }))
      .then((answer) => setAnswers((others) => ({ ...others, [asked]: answer })));
  }, [asked, unreachable]);
  return answers[asked];
}

function ReplayForm({ kind, filter, ids, endpoints = [], onStarted }: ReplayProps): ReactNode {
  const t = useTranslations('ui.replay');
  const close = use(SuccessContext);
  // As it was when the dialog opened: a selection that empties meanwhile must not come to mean all.
  const [selection] = useState(ids?.join(' ') ?? '');
  const [endpointId, setEndpointId] = useState(endpoints[0]?.value ?? '');
  const values = {
    kind: kind === 'resend' ? 'retry' : kind,
    filter: withQuery('', filter),
    ids: selection,
    endpointId,
  };
  const { count, error } = usePreview(values) ?? {};
  const isEmpty = count?.total === 0 && count.isExact;
  return (
    <SuccessContext value={() => (close?.(), onStarted?.())}>
      <Form action={startReplayAction} values={values} className="grid gap-5">
        {kind === 'send' && (
          <div className="grid gap-3">
            <label className="grid gap-1.5 font-medium">
              {t('target')}
              <Select options={endpoints} value={endpointId} onChange={({ target }) => setEndpointId(target.value)} />
            </label>
            <label className="flex items-center gap-2">
              <input type="checkbox" name="ignoreFilters" className="size-4 accent-ink" />
              {t('ignoreFilters')}
            </label>
          </div>
        )}
        <p
          aria-live="polite"
          className="flex min-h-11 items-center gap-2 rounded-lg border bg-canvas px-3 py-2 font-medium"
        >
          {!count && !error && <LoaderCircle className="motion-safe:animate-spin" />}
          {error ?? (count ? t(`${kind}.count`, { count: count.total }) : t('counting'))}
        </p>
        {count?.isExact === false && <p className="-mt-3 text-muted">{t('maybeMore')}</p>}
        <DialogButtons>
          {count && !isEmpty && (
            <Submit variant={DESTRUCTIVE.includes(kind) ? 'danger' : 'primary'}>{t(`${kind}.confirm`)}</Submit>
          )}
        </DialogButtons>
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
