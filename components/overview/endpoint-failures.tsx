import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import type { Figure } from '@/lib/logs/views';
import { figureOfGroup, filterOf, type FailureGroup } from '@/lib/stats/failures';
import { Advice } from '../deliveries/advice';
import { Outcome } from '../deliveries/outcome';
import { ResumeButton } from '../endpoints/endpoint-controls';
import { ReplayDialog } from '../replays/replay-dialog';
import { ButtonLink } from '../ui/button';
import { CountButton, CountLink } from '../ui/count-link';
import { Time } from '../ui/format';
import { Notice } from '../ui/notice';

const MOST_CAUSES = 5;
const ROW = 'flex flex-wrap items-center gap-x-4 gap-y-1 py-2.5 pr-4 pl-11';
const COUNT = 'py-0.5 link tabular-nums';

type CauseProps = { group: FailureGroup; canRetry: boolean; endpoint?: Endpoint };

function Cause({ group, canRetry, endpoint }: CauseProps): ReactNode {
  const t = useTranslations('overview.failures');
  const { error, statusCode, causeSince } = group;
  return (
    <li className={ROW}>
      <p className="min-w-0 flex-1 basis-56">
        <span className="font-medium">
          <Outcome error={error} statusCode={statusCode} />
        </span>{' '}
        <span className="text-muted">{t.rich('since', { time: () => <Time date={causeSince} show="both" /> })}</span>
      </p>
      {(['failed', 'retrying'] as const).map(
        (status) =>
          group[status] > 0 && (
            <CountLink key={status} {...figureOfGroup(group, status)} className={COUNT}>
              {t(status === 'retrying' && endpoint?.pausedAt ? 'waitForResume' : status, { count: group[status] })}
            </CountLink>
          ),
      )}
      {canRetry && <ReplayDialog kind="retry" filter={filterOf(group)} />}
      <div className="basis-full empty:hidden">
        <Advice {...{ error, statusCode, endpoint }} />
      </div>
    </li>
  );
}

type EndpointFailuresProps = {
  endpointId: string;
  name: string;
  /** Absent once it has been deleted. */
  endpoint?: Endpoint;
  groups: FailureGroup[];
  undelivered: Figure;
  pending: Figure;
  isLate: boolean;
};

/** All that has not reached one endpoint: by the cause of its last attempt, and then what has had none. */
export function EndpointFailures(props: EndpointFailuresProps): ReactNode {
  const { endpointId, name, endpoint, groups, undelivered, pending, isLate } = props;
  const t = useTranslations('overview.failures');
  const tPaused = useTranslations('endpoints.paused');
  const hasFailed = groups.some(({ failed }) => failed > 0);
  const isPaused = Boolean(endpoint?.pausedAt);

  function advice(): ReactNode {
    if (!endpoint) return t('deleted');
    const { pausedAt, pauseReason, failingSince } = endpoint;
    if (pauseReason === 'suspended') return t('suspended');
    if (pausedAt) {
      const time = (): ReactNode => <Time date={pausedAt} show="both" />;
      return (
        <>
          {tPaused.rich(pauseReason ?? 'user', { time })} {t(hasFailed ? 'pausedAndFailed' : 'paused')}
        </>
      );
    }
    if (failingSince) return t.rich('stillDown', { time: () => <Time date={failingSince} /> });
    return t(isLate ? 'late' : 'fix');
  }

  const actions = endpoint ? (
    <>
      <CountButton {...undelivered}>{t('review')}</CountButton>
      <ButtonLink href={`/endpoints/${endpointId}`} size="sm">
        {t('endpoint')}
      </ButtonLink>
      {isPaused && endpoint.pauseReason !== 'suspended' && <ResumeButton id={endpointId} variant="primary" />}
      {!isPaused && groups.length > 0 && (
        <ReplayDialog kind="retry" label={t('retryAll')} variant="primary" filter={{ endpointId }} />
      )}
    </>
  ) : (
    <ReplayDialog kind="dismiss" filter={{ endpointId }} />
  );
  return (
    <section aria-label={name} className="*:first:rounded-b-none">
      <Notice
        tone={hasFailed || endpoint?.pauseReason === 'failing' ? 'danger' : 'warning'}
        title={t(isPaused ? 'pausedTitle' : 'title', { count: undelivered.count, name })}
        actions={actions}
      >
        {advice()}
      </Notice>
      <ul className="divide-y rounded-b-xl border border-t-0 bg-surface">
        {groups.slice(0, MOST_CAUSES).map((group) => (
          <Cause
            key={group.error + group.statusCode}
            {...{ group, endpoint }}
            canRetry={Boolean(endpoint) && !isPaused && groups.length > 1}
          />
        ))}
        {groups.length > MOST_CAUSES && (
          <li className={`${ROW} text-muted`}>{t('moreCauses', { count: groups.length - MOST_CAUSES })}</li>
        )}
        {pending.count > 0 && (
          <li className={ROW}>
            <p className="min-w-0 flex-1 basis-56 font-medium">{t('notAttempted')}</p>
            <CountLink {...pending} className={COUNT}>
              {t(isPaused ? 'waitForResume' : 'pending', { count: pending.count })}
            </CountLink>
          </li>
        )}
      </ul>
    </section>
  );
}
