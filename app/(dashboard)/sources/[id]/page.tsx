import type { ReactNode } from 'react';
import { UnroutedNotices } from '@/components/events/unrouted-notices';
import { titleOf } from '@/components/shell/page';
import { NoTimeNotice } from '@/components/sources/no-time-notice';
import { RecentEvents } from '@/components/sources/recent-events';
import { SourceEndpoints } from '@/components/sources/source-endpoints';
import { SourcePage } from '@/components/sources/source-page';
import { loadById, type IdProps } from '@/lib/entry/dashboard/load-by-id';
import { latestOfSource } from '@/lib/entry/dashboard/workspace';
import { getSource } from '@/lib/sources/read-sources';

export const generateMetadata = titleOf('sources');

export default async function SourceActivityPage(props: IdProps): Promise<ReactNode> {
  const source = await loadById(props, getSource);
  const { id, provider, toleranceSeconds } = source;
  const seen = await latestOfSource(id);
  return (
    <SourcePage source={source} tab="activity">
      <UnroutedNotices sourceIds={[id]} />
      {/* Other senders' bodies have the times of a resource, which would get its later events held. */}
      {provider === 'omnibuy' && seen?.hasTime === false && toleranceSeconds !== null && (
        <NoTimeNotice id={id} suggestions={seen.suggestedTimePaths} />
      )}
      <SourceEndpoints sourceId={id} />
      <RecentEvents sourceId={id} />
    </SourcePage>
  );
}
