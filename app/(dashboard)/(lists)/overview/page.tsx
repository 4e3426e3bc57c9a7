import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { RecentDeliveries } from '@/components/deliveries/recent-deliveries';
import { MapCard } from '@/components/map/map-card';
import { Attention } from '@/components/overview/attention';
import { Checklist } from '@/components/overview/checklist';
import { TrafficCharts } from '@/components/overview/traffic-charts';
import { Page, titleOf } from '@/components/shell/page';
import { readQuery, type QueryProps } from '@/lib/entry/dashboard/query';
import { allEndpoints } from '@/lib/entry/dashboard/workspace';

export const generateMetadata = titleOf('overview');

export default async function OverviewPage(props: QueryProps): Promise<ReactNode> {
  const [t, endpoints, { period }] = await Promise.all([
    getTranslations('overview'),
    allEndpoints(),
    readQuery(props, 'period'),
  ]);
  return (
    <Page section="overview" description={t('description')}>
      <Attention />
      <Checklist />
      <MapCard />
      {endpoints.length > 0 && (
        <>
          <TrafficCharts path="/overview" period={period} />
          <RecentDeliveries />
        </>
      )}
    </Page>
  );
}
