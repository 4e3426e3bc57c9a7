import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { deleteEndpointAction } from '@/lib/entry/actions/endpoints';
import { currentTenant } from '@/lib/entry/session/current-viewer';
import { countUndelivered } from '@/lib/stats/count-undelivered';
import { DeleteCard } from '../shell/delete-card';
import { Notice } from '../ui/notice';

export async function DeleteEndpointCard({ id }: { id: string }): Promise<ReactNode> {
  const [t, count] = await Promise.all([
    getTranslations('endpoints.delete'),
    countUndelivered(await currentTenant(), id),
  ]);
  return (
    <DeleteCard of="endpoints" id={id} action={deleteEndpointAction}>
      <Notice tone={count > 0 ? 'warning' : 'neutral'} title={t('cancels', { count })} />
    </DeleteCard>
  );
}
