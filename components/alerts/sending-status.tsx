import { useNow, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { FailureCause } from '@/lib/destinations/failure-causes';
import type { SendingState } from '@/lib/outbox/sending-state';
import { Outcome } from '../deliveries/outcome';
import { Time } from '../ui/format';

function Cause({ error }: { error: string }): ReactNode {
  const t = useTranslations('alerts.sending');
  const [cause, code = 'none'] = error.split(' ');
  const key = `cause.${cause}` as 'cause.mail';
  return t.has(key) ? t(key, { code }) : <Outcome error={cause as FailureCause} statusCode={Number(code)} />;
}

/** Whether a message is about to get its first result, which the page should soon show. */
export const isAboutToSend = ({ waitingMessages, lastError }: SendingState): boolean =>
  waitingMessages > 0 && !lastError;

/** How the mail or the alerts to one recipient are faring: what failed, why, and what happens next. */
export function SendingStatus({ state }: { state: SendingState }): ReactNode {
  const t = useTranslations('alerts.sending');
  const now = useNow();
  const { lastSentAt, lastError, waitingMessages: count, nextAttemptAt } = state;
  if (isAboutToSend(state)) return <p className="text-muted">{t('queued', { count })}</p>;
  if (!lastSentAt) return <p className="text-muted">{t('neverSent')}</p>;
  const time = (): ReactNode => <Time date={lastSentAt} show="distance" />;
  if (!lastError) return <p className="text-muted">{t.rich('sent', { time })}</p>;
  const next = (): ReactNode => <Time date={nextAttemptAt!} show="distance" />;
  return (
    <div>
      <p className="text-danger">
        {t.rich('failed', { time })} <Cause error={lastError} />
      </p>
      <p className="text-muted">
        {!nextAttemptAt
          ? t('givenUp')
          : nextAttemptAt > now
            ? t.rich('retry', { count, next })
            : t('queued', { count })}
      </p>
    </div>
  );
}
