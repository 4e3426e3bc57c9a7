import { useNow, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Delivery } from '@/lib/logs/delivery';
import { Time } from '../ui/format';
import { useAttemptName } from './use-attempt-name';

export function NextAttempt({ delivery, isBrief }: { delivery: Delivery; isBrief?: boolean }): ReactNode {
  const { nextAttemptAt, scheduledCount } = delivery;
  const t = useTranslations('deliveries');
  const attemptName = useAttemptName();
  const now = useNow();
  if (!nextAttemptAt) return null;
  const time = (): ReactNode => <Time date={nextAttemptAt} show={isBrief ? 'distance' : 'both'} />;
  return (
    <>
      {attemptName(scheduledCount)}: {nextAttemptAt < now ? t.rich('overdue', { time }) : time()}
    </>
  );
}
