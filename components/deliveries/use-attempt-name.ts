import { useTranslations } from 'next-intl';
import { settings } from '@/lib/platform/settings';

/** "First delivery" or "Retry 3 of 5". */
export function useAttemptName(): (retry: number) => string {
  const t = useTranslations('deliveries');
  // The schedule may have been shortened since.
  return (retry) => t('attempt', { retry, total: Math.max(retry, settings().RELEVO_RETRY_SCHEDULE.length) });
}
