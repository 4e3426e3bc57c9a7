import { Pause } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { pauseEndpointAction } from '@/lib/entry/actions/endpoints';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { Page } from '../shell/page';
import { ActionButton } from '../ui/form';
import { PageTabs } from '../ui/tabs';
import { NoSourceNotice, PausedNotice, TestEventButton } from './endpoint-controls';
import { EndpointHealth } from './endpoint-health';

const TABS = ['activity', 'settings', 'routing', 'signing', 'samples'] as const;

type EndpointPageProps = { endpoint: Endpoint; tab: (typeof TABS)[number]; children: ReactNode };

/** What every tab of an endpoint has. It is no layout, which would keep its old state from one tab to the next. */
export function EndpointPage({ endpoint, tab, children }: EndpointPageProps): ReactNode {
  const t = useTranslations('endpoints');
  const { id, name, url, sourceIds, pausedAt } = endpoint;
  const tabs = TABS.map((other) => ({
    href: other === 'activity' ? `/endpoints/${id}` : `/endpoints/${id}/${other}`,
    label: t(`tabs.${other}`),
    isCurrent: other === tab,
  }));
  return (
    <Page
      section="endpoints"
      title={name ?? url}
      description={name && url}
      badge={<EndpointHealth endpoint={endpoint} />}
      actions={
        <>
          {!pausedAt && (
            <ActionButton action={pauseEndpointAction} values={{ id }} icon={<Pause />}>
              {t('pause')}
            </ActionButton>
          )}
          {sourceIds.length > 0 && <TestEventButton id={id} />}
        </>
      }
    >
      <PageTabs label={t('tabs.label')} tabs={tabs} />
      <NoSourceNotice endpoint={endpoint} isAboveChoice={tab === 'routing'} />
      <PausedNotice endpoint={endpoint} />
      {children}
    </Page>
  );
}
