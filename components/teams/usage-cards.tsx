import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Usage } from '@/lib/workspaces/usage';
import { Card, Facts } from '../ui/card';
import { CountLink } from '../ui/count-link';
import { useAmount } from '../ui/format';
import { Notice } from '../ui/notice';

const NEARLY_FULL = 0.8;

type GaugeProps = Usage['sources'] & { label: string; write: (amount: number) => string };

function Gauge({ label, used, limit, write }: GaugeProps): ReactNode {
  const t = useTranslations('teams.usage');
  const share = Math.min(1, used / limit);
  const text = t('of', { used: write(used), limit: write(limit) });
  const fill = share === 1 ? 'fill-danger' : share >= NEARLY_FULL ? 'fill-warning' : 'fill-ink';
  return (
    <div
      role="meter"
      aria-label={label}
      aria-valuenow={Math.round(share * 100)}
      aria-valuetext={text}
      className="grid gap-2"
    >
      <div className="flex flex-wrap justify-between gap-x-3">
        <span className="font-medium">{label}</span>
        <span className="text-muted tabular-nums">{text}</span>
      </div>
      <svg aria-hidden className="h-2 w-full rounded-full bg-line">
        <rect width={`${used > 0 ? Math.max(1, share * 100) : 0}%`} height="100%" className={fill} />
      </svg>
    </div>
  );
}

export function UsageCards({ usage }: { usage: Usage }): ReactNode {
  const t = useTranslations();
  const format = useFormatter();
  const size = useAmount('bytes');
  const { used, limit } = usage.storedBytes;
  const state = used >= limit ? 'full' : used >= limit * NEARLY_FULL && 'nearlyFull';
  return (
    <>
      {state && (
        <Notice tone={state === 'full' ? 'danger' : 'warning'} title={t(`teams.usage.${state}`)}>
          {t('teams.usage.fullText')}
        </Notice>
      )}
      <Card title={t('shell.sections.events')} description={t('teams.usage.eventsText')}>
        <Gauge label={t('teams.usage.storage')} {...usage.storedBytes} write={size} />
        <Facts
          facts={{
            [t('teams.usage.events')]: <CountLink count={usage.events} href="/events" />,
            [t('teams.usage.rate')]: t('teams.usage.perSecond', { count: usage.ingestRate }),
          }}
        />
      </Card>
      <Card title={t('shell.groups.setup')}>
        <div className="grid gap-x-8 gap-y-5 md:grid-cols-3">
          {(['sources', 'endpoints', 'members'] as const).map((name) => (
            <Gauge key={name} label={t(`shell.sections.${name}`)} {...usage[name]} write={format.number} />
          ))}
        </div>
      </Card>
    </>
  );
}
