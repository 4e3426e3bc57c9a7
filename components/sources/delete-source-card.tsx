import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { deleteSourceAction } from '@/lib/entry/actions/sources';
import { allEndpoints } from '@/lib/entry/dashboard/workspace';
import { DeleteCard } from '../shell/delete-card';
import { Notice } from '../ui/notice';

export async function DeleteSourceCard({ id }: { id: string }): Promise<ReactNode> {
  const [t, endpoints] = await Promise.all([getTranslations('sources.delete'), allEndpoints()]);
  const stranded = endpoints.filter(({ sourceIds }) => sourceIds.length === 1 && sourceIds[0] === id);
  return (
    <DeleteCard of="sources" id={id} action={deleteSourceAction}>
      {stranded.length > 0 && (
        <Notice tone="warning" title={t('strands', { count: stranded.length })}>
          <ul tabIndex={0} className="max-h-32 overflow-y-auto">
            {stranded.map(({ id, name, url }) => (
              <li key={id} className="truncate">
                {name ?? url}
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </DeleteCard>
  );
}
