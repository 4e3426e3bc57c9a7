import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { allEndpoints, currentFailures, currentFigure } from '@/lib/entry/dashboard/workspace';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import type { Concern } from '@/lib/stats/find-concerns';
import { PausedNotice, TestEventButton } from '../endpoints/endpoint-controls';
import { Time } from '../ui/format';
import { Link } from '../ui/link';
import { Notice } from '../ui/notice';
import { EndpointFailures } from './endpoint-failures';

/** So that an outage of hundreds of endpoints leaves the other notices within reach. */
const MOST_SHOWN = 12;

/** An endpoint that is paused or failing, though nothing waits for it. */
async function IdleEndpoint({ endpoint }: { endpoint: Endpoint }): Promise<ReactNode> {
  const { id, name, url, pausedAt, failingSince } = endpoint;
  if (pausedAt || !failingSince) return <PausedNotice endpoint={endpoint} />;
  const t = await getTranslations();
  return (
    <Notice
      tone="warning"
      title={t('alerts.title.endpoint_failing', { name: name ?? url })}
      actions={<TestEventButton id={id} />}
    >
      {t.rich('overview.failures.idle', { time: () => <Time date={failingSince} /> })}
    </Notice>
  );
}

/** One notice for each endpoint that has any of these concerns, the largest backlog first. */
export async function TroubledEndpoints({ concerns }: { concerns: Concern[] }): Promise<ReactNode> {
  if (concerns.length === 0) return null;
  const [t, groups, endpoints] = await Promise.all([
    getTranslations('overview.failures'),
    currentFailures(),
    allEndpoints(),
  ]);
  const names = new Map(concerns.map(({ subjectId, subjectName }) => [subjectId, subjectName]));
  const troubled = await Promise.all(
    [...names].map(async ([endpointId, name]) => {
      const endpoint = endpoints.find(({ id }) => id === endpointId);
      return {
        endpointId,
        endpoint,
        name: endpoint ? (endpoint.name ?? endpoint.url) : name,
        groups: groups.filter((group) => group.endpointId === endpointId),
        undelivered: await currentFigure({ of: 'deliveries', status: 'undelivered', endpointId }),
        pending: await currentFigure({ of: 'deliveries', status: 'pending', endpointId }),
        isLate: concerns.some(({ kind, subjectId }) => kind === 'deliveries_late' && subjectId === endpointId),
      };
    }),
  );
  troubled.sort((one, other) => other.undelivered.count - one.undelivered.count);
  return (
    <>
      {troubled
        .slice(0, MOST_SHOWN)
        .map((trouble) =>
          trouble.undelivered.count > 0 ? (
            <EndpointFailures key={trouble.endpointId} {...trouble} />
          ) : (
            trouble.endpoint && <IdleEndpoint key={trouble.endpointId} endpoint={trouble.endpoint} />
          ),
        )}
      {troubled.length > MOST_SHOWN && (
        <p className="px-4 py-1">
          {t('moreEndpoints', { count: troubled.length - MOST_SHOWN })}{' '}
          <Link href="/endpoints" className="link">
            {t('allEndpoints')}
          </Link>
        </p>
      )}
    </>
  );
}
