import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { ChannelsCard } from '@/components/alerts/channels-card';
import { RecentAlerts } from '@/components/alerts/recent-alerts';
import { isAboutToSend } from '@/components/alerts/sending-status';
import { OwnerMailCard, SilenceCard } from '@/components/alerts/settings-cards';
import { Page, titleOf } from '@/components/shell/page';
import { Refresh } from '@/components/ui/refresh';
import { getAlertSettings } from '@/lib/alerts/alert-settings';
import { listChannels } from '@/lib/alerts/channels';
import { listAlerts } from '@/lib/alerts/list-alerts';
import { currentTenant } from '@/lib/entry/session/current-viewer';
import { loadList } from '@/lib/entry/dashboard/load-list';
import { readQuery, type QueryProps } from '@/lib/entry/dashboard/query';
import { allSources } from '@/lib/entry/dashboard/workspace';

export const generateMetadata = titleOf('alerts');

const PAGE_SIZE = '10';

export default async function AlertsPage(props: QueryProps): Promise<ReactNode> {
  const [tenant, query] = await Promise.all([currentTenant(), readQuery(props, 'cursor')]);
  const [t, alerts, channels, settings, sources] = await Promise.all([
    getTranslations('alerts'),
    loadList(listAlerts, { ...query, limit: PAGE_SIZE }),
    listChannels(tenant),
    getAlertSettings(tenant),
    allSources(),
  ]);
  return (
    <Page section="alerts" description={t('description')}>
      <RecentAlerts list={alerts} query={query} />
      <ChannelsCard channels={channels.data} />
      <OwnerMailCard {...settings} />
      {sources.length > 0 && <SilenceCard {...settings} sources={sources} />}
      {[...channels.data, ...settings.owners].some(isAboutToSend) && <Refresh seconds={2} />}
    </Page>
  );
}
