import type { ReactNode } from 'react';
import { titleOf } from '@/components/shell/page';
import { ConnectionCard } from '@/components/sources/connection-card';
import { SourcePage } from '@/components/sources/source-page';
import { loadById, type IdProps } from '@/lib/entry/dashboard/load-by-id';
import { latestOfSource } from '@/lib/entry/dashboard/workspace';
import { getSource } from '@/lib/sources/read-sources';

export const generateMetadata = titleOf('sources');

export default async function SourceConnectionPage(props: IdProps): Promise<ReactNode> {
  const source = await loadById(props, getSource);
  const seen = await latestOfSource(source.id);
  return (
    <SourcePage source={source} tab="connection">
      {/* An event shows that the sender was given our secret instead. */}
      <ConnectionCard source={{ ...source, awaitsSecret: source.awaitsSecret && !seen }} />
    </SourcePage>
  );
}
