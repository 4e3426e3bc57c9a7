import type { ReactNode } from 'react';
import { titleOf } from '@/components/shell/page';
import { DeleteSourceCard } from '@/components/sources/delete-source-card';
import { SourcePage } from '@/components/sources/source-page';
import { SourceSettings } from '@/components/sources/source-settings';
import { loadById, type IdProps } from '@/lib/entry/dashboard/load-by-id';
import { getSource } from '@/lib/sources/read-sources';

export const generateMetadata = titleOf('sources');

export default async function SourceSettingsPage(props: IdProps): Promise<ReactNode> {
  const source = await loadById(props, getSource);
  return (
    <SourcePage source={source} tab="settings">
      <SourceSettings source={source} />
      <DeleteSourceCard id={source.id} />
    </SourcePage>
  );
}
