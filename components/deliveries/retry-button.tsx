import { LoaderCircle, RotateCw } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { retryDeliveryAction } from '@/lib/actions/deliveries';
import type { Delivery } from '@/lib/deliveries/delivery';
import { buttonClass } from '../ui/button';
import { ActionButton } from '../ui/form';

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
