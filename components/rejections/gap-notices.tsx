import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { dismissGapAction } from '@/lib/entry/actions/rejections';
import { nameOf } from '@/lib/entry/dashboard/name-of';
import { allSources, latestGaps } from '@/lib/entry/dashboard/workspace';
import { FormDialog } from '../ui/form-dialog';
import { Time } from '../ui/format';
import { Notice } from '../ui/notice';

const MOST_SHOWN = 10;

/** Requests to any source, or this one, that Relevo could not keep: either the junk, or all the others. */
export async function GapNotices({ sourceId, isJunk }: { sourceId?: string; isJunk: boolean }): Promise<ReactNode> {
  const [t, sources] = await Promise.all([getTranslations('rejections'), allSources()]);
  // The id comes from the address, where anything can stand.
  if (sourceId && !sources.some(({ id }) => id === sourceId)) return null;
  const gaps = (await latestGaps(sourceId)).data.filter(({ cause }) => (cause === 'junk') === isJunk);
  const shown = gaps.slice(0, MOST_SHOWN);
  const names = await Promise.all(
    shown.map(({ sourceId }) => (sourceId ? nameOf('source', sourceId) : t('gap.anySource'))),
  );
  return (
    <>
      {shown.map(({ id, cause, count, from, to }, index) => (
        <Notice
          key={id}
          tone={isJunk ? 'neutral' : 'danger'}
          title={t('gap.title', { count: count ?? 0, source: names[index]! })}
          actions={
            <FormDialog label={t('dismiss.label')} description={t('gap.dismiss')} action={dismissGapAction} id={id} />
          }
        >
          <p>{t.rich('gap.range', { from: () => <Time date={from} />, to: () => <Time date={to} /> })}</p>
          <p>{t(`gap.cause.${cause}`)}</p>
        </Notice>
      ))}
      {gaps.length > MOST_SHOWN && <p className="text-muted">{t('gap.more')}</p>}
    </>
  );
}
