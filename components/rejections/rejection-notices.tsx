import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { recheckRejectionsAction } from '@/lib/actions/rejections';
import { withQuery } from '@/lib/dashboard/query';
import { allSources, rejectionCounts, total } from '@/lib/dashboard/workspace';
import { ButtonLink } from '../ui/button';
import { ActionButton } from '../ui/form';
import { Notice } from '../ui/notice';

/** For each source, or this one, that has turned requests away for their signature. */
export async function RejectionNotices({
  sourceId,
  linkTo,
}: {
  sourceId?: string;
  linkTo: 'rejections' | 'source';
}): Promise<ReactNode> {
  const [t, sources, counts] = await Promise.all([getTranslations('rejections'), allSources(), rejectionCounts()]);
  return sources.map(({ id, name }) => {
    const count = total(counts.filter((row) => row.sourceId === id && row.reason.startsWith('signature_')));
    if (count === 0 || (sourceId && sourceId !== id)) return null;
    return (
      <Notice
        key={id}
        tone="warning"
        title={t('notice.title', { count, source: name })}
        actions={
          <>
            <ButtonLink
              href={linkTo === 'source' ? `/sources/${id}` : withQuery('/rejections', { sourceId: id })}
              size="sm"
            >
              {t(`notice.${linkTo}`)}
            </ButtonLink>
            <ActionButton action={recheckRejectionsAction} values={{ id }} variant="primary" size="sm">
              {t('checkAgain')}
            </ActionButton>
          </>
        }
      >
        {t('notice.text')}
      </Notice>
    );
  });
}
