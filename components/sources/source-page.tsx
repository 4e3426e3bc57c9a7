import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { withQuery } from '@/lib/entry/dashboard/query';
import { latestOfSource } from '@/lib/entry/dashboard/workspace';
import type { Source } from '@/lib/sources/source';
import { RejectionNotices } from '../rejections/rejection-notices';
import { Page } from '../shell/page';
import { ButtonLink } from '../ui/button';
import { Time } from '../ui/format';
import { Refresh } from '../ui/refresh';
import { PageTabs } from '../ui/tabs';

const TABS = ['activity', 'connection', 'settings'] as const;

type SourcePageProps = { source: Source; tab: (typeof TABS)[number]; children: ReactNode };

/** What every tab of a source has. Its rejections are among that, since the other tabs are where they are fixed. */
export async function SourcePage({ source: { id, name }, tab, children }: SourcePageProps): Promise<ReactNode> {
  const [t, seen] = await Promise.all([getTranslations('sources'), latestOfSource(id)]);
  const tabs = TABS.map((other) => ({
    href: other === 'activity' ? `/sources/${id}` : `/sources/${id}/${other}`,
    label: t(`tabs.${other}`),
    isCurrent: other === tab,
  }));
  return (
    <Page
      section="sources"
      title={name}
      description={
        seen ? t.rich('lastEvent', { time: () => <Time date={seen.lastEventAt} show="both" /> }) : t('noEvent')
      }
      actions={<ButtonLink href={withQuery('/events', { sourceId: id })}>{t('seeEvents')}</ButtonLink>}
    >
      <PageTabs label={t('tabs.label')} tabs={tabs} />
      <RejectionNotices sourceId={id} linkTo="rejections" />
      {children}
      {!seen && <Refresh seconds={3} />}
    </Page>
  );
}
