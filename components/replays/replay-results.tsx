import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { withQuery } from '@/lib/entry/dashboard/query';
import type { Replay } from '@/lib/replays/replay';
import { CountLink } from '../ui/count-link';

const SHOWN = ['succeeded', 'failed', 'skipped', 'waiting'] as const;

/** What has come of a replay's rows. Each count leads to them. */
export function ReplayResults({ replay }: { replay: Replay }): ReactNode {
  const t = useTranslations('replays');
  const { id, action, rows, results, status, total, done } = replay;
  if (!results) return <p className="text-muted">{t('progress', { done, total })}</p>;
  const notReached = total - SHOWN.reduce((sum, result) => sum + results[result], 0);
  return (
    <ul className="flex flex-wrap gap-x-4 gap-y-1">
      {SHOWN.filter((result) => results[result] > 0).map((result) => (
        <li key={result}>
          <CountLink
            count={results[result]}
            href={withQuery(`/${rows}`, { replayId: id, replayResult: result })}
            title={result === 'skipped' ? t('skippedHint') : undefined}
            className={clsx('link tabular-nums', result === 'failed' && 'font-medium text-danger')}
          >
            {t(`result.${result}`, { count: results[result], action, rows })}
          </CountLink>
        </li>
      ))}
      {status === 'cancelled' && notReached > 0 && (
        <li className="text-muted">{t('notReached', { count: notReached })}</li>
      )}
      {status === 'done' && total === 0 && <li className="text-muted">{t('nothingMatched')}</li>}
    </ul>
  );
}
