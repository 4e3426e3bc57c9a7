import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { dismissRemovalNoticeAction } from '@/lib/entry/actions/teams';
import { currentUser } from '@/lib/entry/session/current-viewer';
import { listRemovalNotices } from '@/lib/tenancy/removal-notices';
import { ActionButton } from '../ui/form';
import { Notice } from '../ui/notice';

/** Why the user no longer finds a workspace that they were in. */
export async function RemovalNotices(): Promise<ReactNode> {
  const [t, { userId }] = await Promise.all([getTranslations('teams'), currentUser()]);
  return (await listRemovalNotices(userId)).map(({ id, removal, ...values }) => (
    <Notice
      key={id}
      tone="warning"
      title={t(`${removal}.title`, values)}
      actions={
        <ActionButton action={dismissRemovalNoticeAction} values={{ id }} needs="viewer" size="sm">
          {t('dismiss')}
        </ActionButton>
      }
    >
      {t(`${removal}.text`, values)}
    </Notice>
  ));
}
