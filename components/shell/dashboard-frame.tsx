import { Menu } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { BadgesShown } from './fresh-badges';
import { Logo } from './logo';
import { Navigation } from './navigation';
import { WorkspaceSwitcher } from './workspace-switcher';
import { AccessProvider } from '../ui/access';
import { Dialog } from '../ui/dialog';
import { Refresh, RefreshOnFocus } from '../ui/refresh';
import { badgeFigures } from '@/lib/entry/dashboard/badges';
import { currentViewer } from '@/lib/entry/session/current-viewer';
import { HOME_PATH } from '@/lib/entry/session/return-path';

/** Around the pages of a workspace. */
export async function DashboardFrame({ children }: { children: ReactNode }): Promise<ReactNode> {
  const [t, { tenant }, figures] = await Promise.all([getTranslations('shell'), currentViewer(), badgeFigures()]);
  return (
    // With the key, nothing typed in one workspace is left in a form of the next.
    <AccessProvider key={tenant.workspaceId} workspaceId={tenant.workspaceId} role={tenant.role}>
      <div className="min-h-dvh lg:pl-60">
        <a href="#content" className="fixed -top-20 left-3 z-50 rounded-lg bg-ink px-3 py-2 text-surface focus:top-3">
          {t('skip')}
        </a>
        <aside className="top-0 left-0 z-30 flex gap-3 bg-surface p-3 max-lg:sticky max-lg:items-center max-lg:justify-between max-lg:border-b lg:fixed lg:h-dvh lg:w-60 lg:flex-col lg:border-r">
          <div className="flex min-w-0 gap-3 px-1.5 max-lg:items-center lg:flex-col lg:pt-1">
            <Logo href={HOME_PATH} />
            <WorkspaceSwitcher />
          </div>
          <div className="flex min-h-0 flex-1 flex-col max-lg:hidden">
            <Navigation />
          </div>
          <Dialog
            place="side"
            title={t('menu')}
            size="sm"
            className="lg:hidden"
            trigger={
              <>
                <Menu />
                {t('menu')}
              </>
            }
          >
            <Navigation />
          </Dialog>
        </aside>
        <main id="content" className="mx-auto grid max-w-6xl grid-cols-1 gap-5 px-4 pt-6 pb-20 sm:px-8 lg:pt-8">
          <BadgesShown figures={figures}>{children}</BadgesShown>
        </main>
        <Refresh seconds={15} />
        <RefreshOnFocus />
      </div>
    </AccessProvider>
  );
}
