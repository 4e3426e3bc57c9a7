import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { currentTenant } from '@/lib/entry/session/current-viewer';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { recentAttempts } from '@/lib/logs/recent-attempts';
import { deliveryId } from '@/lib/queue/delivery-id';
import { Advice } from '../deliveries/advice';
import { AttemptRow } from '../deliveries/attempt-row';
import { Card } from '../ui/card';
import { Link } from '../ui/link';

/** Absent until there is one: the card of deliveries above it says what to do. */
export async function RecentAttempts({ endpoint }: { endpoint: Endpoint }): Promise<ReactNode> {
  const t = await getTranslations('endpoints.attempts');
  const { data } = await recentAttempts(await currentTenant(), endpoint.id, { limit: 8 });
  if (data.length === 0) return null;
  return (
    <Card flush title={t('title')}>
      <ol className="divide-y">
        {data.map((attempt) => (
          <li key={attempt.eventId + attempt.number}>
            <AttemptRow
              attempt={attempt}
              deliveryId={deliveryId({ eventId: attempt.eventId, endpointId: endpoint.id })}
              subject={[attempt.eventType, attempt.externalId].filter(Boolean).join(' · ')}
            >
              <Advice {...attempt} endpoint={endpoint} />
              <Link href={`/events/${attempt.eventId}`} className="link justify-self-start">
                {t('openEvent')}
              </Link>
            </AttemptRow>
          </li>
        ))}
      </ol>
    </Card>
  );
}
