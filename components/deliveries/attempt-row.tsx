import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Attempt } from '@/lib/logs/delivery';
import { Time, useAmount } from '../ui/format';
import { Exchange } from './exchange';
import { ExchangeInView } from './exchange-in-view';
import { Outcome } from './outcome';
import { useAttemptName } from './use-attempt-name';

type RowProps = {
  attempt: Attempt;
  deliveryId: string;
  isOpen?: boolean;
  /** Which event it was for, where the page does not say. */
  subject?: string;
  children?: ReactNode;
};

/** An attempt in a line, which opens to the request, the answer or raw error, and the children. */
export function AttemptRow({ attempt, deliveryId, isOpen, subject, children }: RowProps): ReactNode {
  const t = useTranslations('deliveries');
  const attemptName = useAttemptName();
  const duration = useAmount('milliseconds');
  const { number, kind, retry, error, startedAt, durationMs } = attempt;
  return (
    <details open={isOpen} className="group">
      <summary className="flex flex-wrap items-center gap-x-4 gap-y-1 px-4 py-3 hover:bg-canvas focus-visible:-outline-offset-2 sm:px-5">
        <span className="flex w-52 items-center gap-2 font-medium">
          <ChevronRight className="text-muted transition-transform group-open:rotate-90" />
          {kind === 'scheduled' ? attemptName(retry!) : t(`extraAttempt.${kind}`)}
        </span>
        <span className={clsx('min-w-0 flex-1 basis-56 max-sm:pl-6', error && 'text-danger')}>
          <Outcome {...attempt} />
          {subject && <span className="block truncate font-mono text-xs text-muted">{subject}</span>}
        </span>
        <span className="text-code text-muted tabular-nums max-sm:pl-6">
          {duration(durationMs)} · <Time date={startedAt} />
        </span>
      </summary>
      <div className="grid grid-cols-1 gap-3 pr-4 pb-4 pl-10 sm:pr-5 sm:pl-11">
        {kind !== 'scheduled' && <p className="text-muted">{t(`extraAttemptText.${kind}`)}</p>}
        <ExchangeInView deliveryId={deliveryId} number={number}>
          <Exchange attempt={attempt} />
        </ExchangeInView>
        {children}
      </div>
    </details>
  );
}
