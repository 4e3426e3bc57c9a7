import type { Metadata } from 'next';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { WholeMap } from '@/components/map/whole-map';
import { Page } from '@/components/shell/page';
import { readQuery, type QueryProps } from '@/lib/entry/dashboard/query';

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('map'))('title') };
}

export default async function MapPage(props: QueryProps): Promise<ReactNode> {
  const [t, query] = await Promise.all([getTranslations('map'), readQuery(props, 'show', 'q', 'sourceId', 'page')]);
  return (
    <Page section="overview" title={t('title')} description={t('description')}>
      <WholeMap query={query} />
    </Page>
  );
}
