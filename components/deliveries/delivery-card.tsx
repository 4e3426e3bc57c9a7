import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { resendDeliveryAction } from '@/lib/entry/actions/deliveries';
import type { DeliveryDetail } from '@/lib/logs/delivery';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { CurlButton } from '../body/curl-button';
import { StatusBadge } from '../logs/status-badge';
import { ClientMessages } from '../shell/client-messages';
import { IfAllowed } from '../ui/access';
import { Card } from '../ui/card';
import { FormDialog } from '../ui/form-dialog';
import { Link } from '../ui/link';
import { Advice } from './advice';
import { AttemptRow } from './attempt-row';
import { NotAttempted } from './not-attempted';
import { RetryButton } from './retry-button';
import { StillToCome } from './still-to-come';

/** One delivery with all its attempts. `endpoint` is absent once that has been deleted. */
export function DeliveryCard({ delivery, endpoint }: { delivery: DeliveryDetail; endpoint?: Endpoint }): ReactNode {
  const t = useTranslations('deliveries');
  const { id, eventId, status, attempts, endpointName, endpointUrl, extraAttemptQueued } = delivery;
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
        endpoint && (
          <>
            <IfAllowed>
              <ClientMessages of="body">
                <CurlButton id={eventId} endpointId={endpoint.id} />
              </ClientMessages>
            </IfAllowed>
            {canResend ? (
              <FormDialog label={t('resend')} description={t('resendText')} action={resendDeliveryAction} id={id} />
            ) : (
              <RetryButton delivery={delivery} />
            )}
          </>
        )
      }
    >
      <ol className="divide-y">
        {attempts.length === 0 && delivery.lastError && <NotAttempted error={delivery.lastError} />}
        {attempts.map((attempt) => (
          <li key={attempt.number}>
            <AttemptRow
              attempt={attempt}
              deliveryId={id}
              isOpen={attempt === attempts.at(-1) && attempt.error !== null}
            >
              {attempt === attempts.at(-1) && <Advice {...attempt} endpoint={endpoint} />}
            </AttemptRow>
          </li>
        ))}
        <StillToCome delivery={delivery} isPaused={Boolean(endpoint?.pausedAt)} />
      </ol>
    </Card>
  );
}
