import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { currentTenant } from '@/lib/entry/session/current-viewer';
import { badgeFigures } from '@/lib/entry/dashboard/badges';
import { getWorkspace } from '@/lib/tenancy/workspace';
import { RemovalNotices } from '../teams/removal-notices';
import { Notice } from '../ui/notice';
import { FreshBadges } from './fresh-badges';
import { KeepWorkspace } from './keep-workspace';

/** On every page: ties the tab to its workspace, and says if that is suspended or another is gone. */
export async function WorkspaceState(): Promise<ReactNode> {
  const [t, { id, name, suspendedAt, suspensionReason }, figures] = await Promise.all([
    getTranslations('teams.suspended'),
    currentTenant().then(getWorkspace),
    badgeFigures(),
  ]);
  return (
    <>
      <KeepWorkspace id={id} />
      <RemovalNotices />
      <FreshBadges figures={figures} />
      {suspendedAt && (
        <Notice tone="danger" title={t('title', { name })}>
          <p>{t('text')}</p>
          {suspensionReason && <p className="mt-1 font-medium">{suspensionReason}</p>}
        </Notice>
      )}
    </>
  );
}
