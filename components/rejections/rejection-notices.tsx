import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { dismissRejectionsAction } from '@/lib/entry/actions/rejections';
import { nameOf } from '@/lib/entry/dashboard/name-of';
import { allSources, currentFigure, rejectionCounts } from '@/lib/entry/dashboard/workspace';
import { countsMatching } from '@/lib/rejections/read-rejections';
import { REJECTION_REASONS, TRUST_BY_REASON, type RejectionCount } from '@/lib/rejections/rejection';
import { CountButton } from '../ui/count-link';
import { FormDialog } from '../ui/form-dialog';
import { Notice } from '../ui/notice';
import { GapNotices } from './gap-notices';
import { CorrectSecretLink, RecheckButton } from './recheck-buttons';
import { RecheckNotices } from './recheck-notices';

/** `source` on the page of the rejections themselves, and `rejections` anywhere else. */
type LinkTo = { linkTo: 'rejections' | 'source' };

async function RejectionNotice({
  sourceId,
  reason,
  count,
  lastReceivedAt,
  linkTo,
  isListed,
}: RejectionCount & LinkTo & { isListed: boolean }): Promise<ReactNode> {
  const [t, sources] = await Promise.all([getTranslations('rejections'), allSources()]);
  const source = sources.find(({ id }) => id === sourceId);
  const isJunk = TRUST_BY_REASON[reason] === 'junk';
  const isAboutSecret = source && (reason === 'signature_wrong' || reason === 'signature_previous_secret');
  const offersSecret = isAboutSecret && linkTo === 'source';
  const title = t(`notice.${reason}.title`, { count, source: await nameOf('source', sourceId) });
  return (
    <Notice
      tone={isJunk ? 'neutral' : 'warning'}
      title={title}
      actions={
        <>
          {(isJunk || linkTo === 'source') && (
            <FormDialog
              isDestructive
              label={t('dismiss.all')}
              description={`${title}. ${t('dismiss.allText', { count })}`}
              action={dismissRejectionsAction}
              id={sourceId}
            >
              <input type="hidden" name="reason" value={reason} />
              <input type="hidden" name="upTo" value={lastReceivedAt.toISOString()} />
            </FormDialog>
          )}
          {offersSecret && <CorrectSecretLink sourceId={sourceId} />}
          {!offersSecret && !isListed && (
            <CountButton {...await currentFigure({ of: 'rejections', sourceId, reason })}>
              {t('notice.rejections')}
            </CountButton>
          )}
          {(isAboutSecret || (source && reason === 'over_limit')) && <RecheckButton sourceId={sourceId} />}
        </>
      }
    >
      {t(`notice.${reason}.text`)}
    </Notice>
  );
}

/**
 * What every source, or this one, has turned away or could not keep. What is most likely an order comes first. With a
 * `reason` only its notices show, so that the rows which were asked for are in view.
 */
export async function RejectionNotices({
  sourceId,
  reason,
  linkTo,
}: { sourceId?: string; reason?: string } & LinkTo): Promise<ReactNode> {
  const counts = countsMatching(await rejectionCounts(), { sourceId, reason }).sort(
    (one, other) => REJECTION_REASONS.indexOf(one.reason) - REJECTION_REASONS.indexOf(other.reason),
  );
  return (
    <>
      <RecheckNotices sourceId={sourceId} showsFinished={linkTo === 'source' || Boolean(sourceId)} />
      {!reason && <GapNotices sourceId={sourceId} isJunk={false} />}
      {counts.map((row) => (
        <RejectionNotice
          key={row.sourceId + row.reason}
          {...row}
          linkTo={linkTo}
          isListed={Boolean(sourceId && reason)}
        />
      ))}
      {!reason && <GapNotices sourceId={sourceId} isJunk />}
    </>
  );
}
