import { LoaderCircle, RotateCw } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { retryDeliveryAction } from '@/lib/actions/deliveries';
import { refreshPace } from '@/lib/dashboard/refresh-pace';
import type { Attempt, Delivery } from '@/lib/deliveries/delivery';
import { settings } from '@/lib/platform/settings';
import { buttonClass } from '../ui/button';
import { ActionButton } from '../ui/form';
import { Time } from '../ui/format';
import { Refresh } from '../ui/refresh';

/** "First delivery" or "Retry 3 of 5". */
export function useAttemptName(): (retry: number) => string {
  const t = useTranslations('deliveries');
  // The schedule may have been shortened since.
  return (retry) => t('attempt', { retry, total: Math.max(retry, settings().RELEVO_RETRY_SCHEDULE.length) });
}

/** What came of an attempt, in plain words. */
export function Outcome({ error, statusCode }: Pick<Attempt, 'error' | 'statusCode'>): ReactNode {
  const t = useTranslations('deliveries.cause');
  return t(error ?? 'http_status', { status: String(statusCode) });
}

export function NextAttempt({ delivery, isBrief }: { delivery: Delivery; isBrief?: boolean }): ReactNode {
  const { nextAttemptAt, scheduledCount } = delivery;
  const attemptName = useAttemptName();
  return (
    nextAttemptAt && (
      <>
        {attemptName(scheduledCount)}: <Time date={nextAttemptAt} show={isBrief ? 'distance' : 'both'} />
      </>
    )
  );
}

export function RetryButton({ delivery: { id, status, extraAttemptQueued } }: { delivery: Delivery }): ReactNode {
  const t = useTranslations('deliveries');
  if (extraAttemptQueued) {
    return (
      <span className={buttonClass({ variant: 'ghost', size: 'sm' })}>
        <LoaderCircle className="motion-safe:animate-spin" />
        {t('sending')}
      </span>
    );
  }
  return (
    (status === 'failed' || status === 'retrying') && (
      <ActionButton action={retryDeliveryAction} values={{ id }} size="sm" icon={<RotateCw />}>
        {t('retry')}
      </ActionButton>
    )
  );
}

export function RefreshWhilePending({ deliveries }: { deliveries: Delivery[] }): ReactNode {
  const seconds = refreshPace(deliveries);
  return seconds && <Refresh seconds={seconds} />;
}
