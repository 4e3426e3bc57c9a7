import clsx from 'clsx';
import { ChevronRight, Clock } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { resendDeliveryAction } from '@/lib/actions/deliveries';
import type { Attempt, DeliveryDetail } from '@/lib/deliveries/delivery';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { StatusBadge } from '../logs/status-badge';
import { Card } from '../ui/card';
import { FormDialog } from '../ui/form-dialog';
import { Time, useAmount } from '../ui/format';
import { Link } from '../ui/link';
import { NextAttempt, Outcome, RetryButton, useAttemptName } from './progress';

function RawText({ name, text }: { name: string; text: string }): ReactNode {
  return (
    <div>
      <dt className="text-xs text-muted">{name}</dt>
      <dd className="mt-1 rounded-lg border bg-canvas px-3 py-2 font-mono text-code wrap-anywhere whitespace-pre-wrap">
        {text}
      </dd>
    </div>
  );
}

function AttemptRow({ attempt, isOpen }: { attempt: Attempt; isOpen: boolean }): ReactNode {
  const t = useTranslations('deliveries');
  const attemptName = useAttemptName();
  const duration = useAmount('milliseconds');
  const { retry, error, errorDetail, statusCode, response, startedAt, durationMs } = attempt;
  return (
    <details open={isOpen} className="group">
      <summary className="flex flex-wrap items-center gap-x-4 gap-y-1 px-4 py-3 hover:bg-canvas focus-visible:-outline-offset-2 sm:px-5">
        <span className="flex w-40 items-center gap-2 font-medium">
          <ChevronRight className="text-muted transition-transform group-open:rotate-90" />
          {attemptName(retry)}
        </span>
        <span className={clsx('flex-1 basis-56 max-sm:pl-6', error && 'text-danger')}>
          <Outcome {...attempt} />
        </span>
        <span className="text-code text-muted tabular-nums max-sm:pl-6">
          {duration(durationMs)} · <Time date={startedAt} />
        </span>
      </summary>
      <dl className="grid gap-3 pr-4 pb-4 pl-10 sm:pr-5 sm:pl-11">
        {(errorDetail || statusCode === null) && (
          <RawText name={t(error === 'redirect' ? 'location' : 'rawError')} text={errorDetail || String(error)} />
        )}
        {statusCode !== null && <RawText name={t('response')} text={response || t('emptyResponse')} />}
      </dl>
    </details>
  );
}

/** One delivery with all its attempts. `endpoint` is absent once that has been deleted. */
export function DeliveryCard({ delivery, endpoint }: { delivery: DeliveryDetail; endpoint?: Endpoint }): ReactNode {
  const t = useTranslations('deliveries');
  const { id, status, attempts, endpointName, endpointUrl, extraAttemptQueued, nextAttemptAt } = delivery;
  const name = endpointName ?? endpointUrl;
  const canResend = (status === 'succeeded' || status === 'cancelled') && !extraAttemptQueued;
  return (
    <Card
      flush
      label={name}
      title={
        <span className="flex flex-wrap items-center gap-x-3 gap-y-1">
          {endpoint ? (
            <Link href={`/endpoints/${endpoint.id}`} className="hover:underline">
              {name}
            </Link>
          ) : (
            name
          )}
          <StatusBadge status={status} />
        </span>
      }
      description={
        endpoint ? endpointName && <span className="wrap-anywhere">{endpointUrl}</span> : t('endpointDeleted')
      }
      actions={
        endpoint &&
        (canResend ? (
          <FormDialog label={t('resend')} description={t('resendText')} action={resendDeliveryAction} id={id} />
        ) : (
          <RetryButton delivery={delivery} />
        ))
      }
    >
      <ol className="divide-y">
        {attempts.map((attempt) => (
          <li key={attempt.number}>
            <AttemptRow attempt={attempt} isOpen={attempt === attempts.at(-1) && attempt.error !== null} />
          </li>
        ))}
        {nextAttemptAt && (
          <li className="flex gap-2 bg-canvas px-4 py-3 text-muted sm:px-5">
            <Clock className="mt-0.5" />
            <span>{endpoint?.pausedAt ? t('waitsForResume') : <NextAttempt delivery={delivery} />}</span>
          </li>
        )}
      </ol>
    </Card>
  );
}
