import type { ReactNode } from 'react';
import { DeleteCard } from '@/components/shell/delete-card';
import { titleOf } from '@/components/shell/page';
import { SourcePage } from '@/components/sources/source-page';
import { SourceSettings } from '@/components/sources/source-settings';
import { deleteSourceAction } from '@/lib/entry/actions/sources';
import { loadById, type IdProps } from '@/lib/entry/dashboard/load-by-id';
import { getSource } from '@/lib/sources/read-sources';

export const generateMetadata = titleOf('sources');

export default async function SourceSettingsPage(props: IdProps): Promise<ReactNode> {
  const source = await loadById(props, getSource);
  return (
    <SourcePage source={source} tab="settings">
      <SourceSettings source={source} />
      <DeleteCard of="sources" id={source.id} action={deleteSourceAction} />
    </SourcePage>
  );
}
