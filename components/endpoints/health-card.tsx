import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { addressOf } from '@/lib/logs/views';
import type { EndpointHealth } from '@/lib/stats/endpoint-health';
import { ReplayDialog } from '../replays/replay-dialog';
import { Card } from '../ui/card';
import { CountLink } from '../ui/count-link';
import { Time, useAmount } from '../ui/format';

function Figure({ name, note, children }: { name: string; note: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="text-xs text-muted">{name}</dt>
      <dd className="mt-1 text-xl font-semibold tabular-nums">{children}</dd>
      <dd className="text-xs text-muted">{note}</dd>
    </div>
  );
}

type HealthProps = { endpoint: Endpoint; health: EndpointHealth };

export function HealthCard({
  endpoint: { id, name, url, pausedAt },
  health: { lastDay, backlog },
}: HealthProps): ReactNode {
  const t = useTranslations('endpoints.figures');
  const format = useFormatter();
  const duration = useAmount('milliseconds');
  const { attempts, successRate, averageMs, slowestMs } = lastDay;
  // Rounded down, so that 100% means that nothing failed.
  const percent = { style: 'percent', maximumFractionDigits: 1, roundingMode: 'floor' } as const;
  return (
    <Card
      title={t('title')}
      description={
        backlog.since
          ? t.rich('backlogSince', { time: () => <Time date={backlog.since!} show="both" /> })
          : t('noBacklog')
      }
      actions={
        <>
          <ReplayDialog kind="retry" label={t('recover')} filter={{ endpointId: id }} period="ever" />
          <ReplayDialog
            kind="send"
            label={t('sendPast')}
            filter={{}}
            endpoints={[{ value: id, label: name ?? url }]}
            period="24h"
          />
        </>
      }
    >
      <dl className="grid grid-cols-2 gap-x-6 gap-y-4 sm:grid-cols-3 xl:grid-cols-5">
        <Figure name={t('successRate')} note={t('attempts', { count: attempts })}>
          {successRate === null ? '–' : format.number(successRate, percent)}
        </Figure>
        <Figure name={t('responseTime')} note={slowestMs !== null && t('slowest', { time: duration(slowestMs) })}>
          {averageMs === null ? '–' : duration(averageMs)}
        </Figure>
        {(['pending', 'retrying', 'failed'] as const).map((status) => (
          <Figure
            key={status}
            name={t(`${status}.name`)}
            note={t(pausedAt && status !== 'failed' ? 'waitForResume' : `${status}.note`)}
          >
            {backlog[status] > 0 ? (
              <CountLink count={backlog[status]} href={addressOf({ of: 'deliveries', status, endpointId: id })} />
            ) : (
              format.number(0)
            )}
          </Figure>
        ))}
      </dl>
    </Card>
  );
}
