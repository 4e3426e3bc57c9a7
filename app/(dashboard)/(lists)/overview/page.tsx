import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { RecentDeliveries } from '@/components/deliveries/recent-deliveries';
import { TroubleNotice } from '@/components/deliveries/trouble-notices';
import { PausedNotice } from '@/components/endpoints/endpoint-controls';
import { UnroutedNotices } from '@/components/events/unrouted-notices';
import { Checklist } from '@/components/overview/checklist';
import { Totals } from '@/components/overview/totals';
import { RejectionNotices } from '@/components/rejections/rejection-notices';
import { Page, titleOf } from '@/components/shell/page';
import { allEndpoints } from '@/lib/dashboard/workspace';

export const generateMetadata = titleOf('overview');

export default async function OverviewPage(): Promise<ReactNode> {
  const [t, endpoints] = await Promise.all([getTranslations('overview'), allEndpoints()]);
  return (
    <Page section="overview" description={t('description')}>
      <div className="grid grid-cols-1 gap-2 empty:hidden">
        <TroubleNotice status="failed" />
        {endpoints.map((endpoint) => (
          <PausedNotice key={endpoint.id} endpoint={endpoint} />
        ))}
        <UnroutedNotices />
        <RejectionNotices linkTo="rejections" />
      </div>
      <Checklist />
      {endpoints.length > 0 && (
        <>
          <Totals />
          <RecentDeliveries />
        </>
      )}
    </Page>
  );
}
