import { CircleCheck } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import type { ConcernKind } from '@/lib/alerts/concerns';
import { currentConcerns, currentFigure, firstRun, replaysUnderWay } from '@/lib/entry/dashboard/workspace';
import type { Concern } from '@/lib/stats/find-concerns';
import { UnroutedNotices } from '../events/unrouted-notices';
import { RejectionNotices } from '../rejections/rejection-notices';
import { RunningReplays } from '../replays/replay-progress';
import { ButtonLink } from '../ui/button';
import { CountLink } from '../ui/count-link';
import { Notice } from '../ui/notice';
import { Refresh } from '../ui/refresh';
import { TroubledEndpoints } from './troubled-endpoints';

/** What tells of each concern, so that a new one cannot be left out. Held events have their banner on every page. */
const TOLD_BY = {
  endpoint_failing: 'endpoint',
  endpoint_paused: 'endpoint',
  deliveries_failed: 'endpoint',
  deliveries_retrying: 'endpoint',
  deliveries_late: 'endpoint',
  events_held: 'banner',
  events_unrouted: 'unrouted',
  signatures_rejected: 'rejections',
  signatures_unusable: 'rejections',
  ids_reused: 'rejections',
  bodies_too_large: 'rejections',
  requests_over_limit: 'rejections',
  rejections_dropped: 'rejections',
  requests_missed: 'rejections',
  limit_near: 'storage',
  source_silent: 'silence',
} as const satisfies Record<ConcernKind, string>;

async function AllClear(): Promise<ReactNode> {
  const [t, replays, { hasDelivered }, pending] = await Promise.all([
    getTranslations('overview.clear'),
    replaysUnderWay(),
    firstRun(),
    currentFigure({ of: 'deliveries', status: 'pending' }),
  ]);
  if (!hasDelivered || replays.length > 0) return null;
  const link = (text: ReactNode): ReactNode => <CountLink {...pending}>{text}</CountLink>;
  return (
    <div className="flex gap-3 rounded-xl border bg-surface px-4 py-3 shadow-xs">
      <CircleCheck className="mt-0.5" />
      <div>
        <h2 className="font-medium">{t('title')}</h2>
        <p className="mt-0.5 text-muted">{t.rich('text', { pending: pending.count, link })}</p>
      </div>
      {pending.count > 0 && <Refresh seconds={3} />}
    </div>
  );
}

async function StorageNotice({ percent }: { percent: number }): Promise<ReactNode> {
  const t = await getTranslations();
  const isFull = percent >= 100;
  const usage = (
    <ButtonLink href="/usage" size="sm">
      {t('shell.sections.usage')}
    </ButtonLink>
  );
  return (
    <Notice
      tone={isFull ? 'danger' : 'warning'}
      title={t(isFull ? 'teams.usage.full' : 'teams.usage.nearlyFull')}
      actions={usage}
    >
      {t('teams.usage.fullText')}
    </Notice>
  );
}

async function SilenceNotice({ concern: { subjectId, subjectName, count } }: { concern: Concern }): Promise<ReactNode> {
  const t = await getTranslations();
  const source = (
    <ButtonLink href={`/sources/${subjectId}`} size="sm">
      {t('overview.openSource')}
    </ButtonLink>
  );
  return (
    <Notice tone="warning" title={t('alerts.title.source_silent', { name: subjectName })} actions={source}>
      {t('alerts.text.source_silent', { count: count ?? 0 })}
    </Notice>
  );
}

/** What broke, since when, how many, and the button that fixes it. */
export async function Attention(): Promise<ReactNode> {
  const concerns = await currentConcerns();
  const toldBy = (part: (typeof TOLD_BY)[ConcernKind]): Concern[] =>
    concerns.filter(({ kind }) => TOLD_BY[kind] === part);
  return (
    <div className="grid grid-cols-1 gap-2 empty:hidden">
      <RunningReplays />
      {toldBy('storage').map(({ subjectId, count }) => (
        <StorageNotice key={subjectId} percent={count ?? 0} />
      ))}
      <TroubledEndpoints concerns={toldBy('endpoint')} />
      <UnroutedNotices />
      <RejectionNotices linkTo="rejections" />
      {toldBy('silence').map((concern) => (
        <SilenceNotice key={concern.subjectId} concern={concern} />
      ))}
      {concerns.length === 0 && <AllClear />}
    </div>
  );
}
