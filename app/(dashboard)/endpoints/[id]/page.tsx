import type { ReactNode } from 'react';
import { RecentDeliveries } from '@/components/deliveries/recent-deliveries';
import { TroubleNotice } from '@/components/deliveries/trouble-notices';
import { FailingNotice } from '@/components/endpoints/endpoint-controls';
import { EndpointPage } from '@/components/endpoints/endpoint-page';
import { HealthCard } from '@/components/endpoints/health-card';
import { RecentAttempts } from '@/components/endpoints/recent-attempts';
import { UnroutedNotices } from '@/components/events/unrouted-notices';
import { TrafficCharts } from '@/components/overview/traffic-charts';
import { RunningReplays } from '@/components/replays/replay-progress';
import { titleOf } from '@/components/shell/page';
import { loadById, type IdProps } from '@/lib/entry/dashboard/load-by-id';
import { readQuery, type QueryProps } from '@/lib/entry/dashboard/query';
import { currentHealth } from '@/lib/entry/dashboard/workspace';
import { getEndpoint } from '@/lib/endpoints/read-endpoints';

export const generateMetadata = titleOf('endpoints');

export default async function EndpointActivityPage(props: IdProps & QueryProps): Promise<ReactNode> {
  const [endpoint, health, { period }] = await Promise.all([
    loadById(props, getEndpoint),
    loadById(props, currentHealth),
    readQuery(props, 'period'),
  ]);
  const { id, sourceIds } = endpoint;
  return (
    <EndpointPage endpoint={endpoint} tab="activity">
      <FailingNotice endpoint={endpoint} />
      <RunningReplays isAboveLog />
      <UnroutedNotices sourceIds={sourceIds} />
      <TroubleNotice status="failed" endpointId={id} />
      <HealthCard endpoint={endpoint} health={health} />
      <TrafficCharts path={`/endpoints/${id}`} endpoint={endpoint} period={period} />
      <RecentDeliveries endpointId={id} />
      <RecentAttempts endpoint={endpoint} />
    </EndpointPage>
  );
}
