import { KeyRound, Terminal, UserRound } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { withQuery } from '@/lib/entry/dashboard/query';
import { deliveryKey } from '@/lib/queue/delivery-id';
import type { AuditEntry } from '@/lib/tenancy/audit-log';
import { Time } from '../ui/format';
import { Link } from '../ui/link';
import { Table } from '../ui/table';
import { AuditDetails } from './audit-details';

const ACTOR_ICONS = { user: UserRound, key: KeyRound, operator: Terminal };
/** By the prefix of an id. */
const PAGES: Record<string, string> = { src: '/sources', ep: '/endpoints', evt: '/events' };

function Actor({ entry: { actorType, actorName } }: { entry: AuditEntry }): ReactNode {
  const t = useTranslations('audit.actor');
  const Icon = ACTOR_ICONS[actorType];
  return (
    <span className="flex items-center gap-1.5">
      <Icon className="text-muted" />
      <span title={actorName ?? undefined} className="truncate">
        {t(actorType, { name: actorName ?? '' })}
      </span>
    </span>
  );
}

function Target({ entry: { action, targetId, targetName } }: { entry: AuditEntry }): ReactNode {
  const prefix = targetId.split('_')[0]!;
  const page = !action.endsWith('.delete') && PAGES[prefix];
  const href =
    prefix === 'dlv'
      ? `/events/${deliveryKey(targetId).eventId}`
      : page
        ? `${page}/${targetId}`
        : withQuery('/audit', { targetId });
  return (
    <Link
      href={href}
      title={targetId}
      className={`block truncate hover:underline ${targetName ? '' : 'font-mono text-xs'}`}
    >
      {targetName ?? targetId}
    </Link>
  );
}

export function AuditTable({ entries }: { entries: AuditEntry[] }): ReactNode {
  const t = useTranslations('audit');
  return (
    <Table
      rows={entries}
      columns={[
        {
          header: t('column.action'),
          cell: ({ action, details }) => (
            <>
              <span className="font-medium">{t(`action.${action}`)}</span>
              <AuditDetails details={details} />
            </>
          ),
        },
        { header: t('column.target'), width: 'w-56', cell: (entry) => <Target entry={entry} /> },
        { header: t('column.actor'), width: 'w-56', cell: (entry) => <Actor entry={entry} /> },
        {
          header: t('column.time'),
          width: 'w-44',
          cell: ({ createdAt }) => <Time date={createdAt} className="text-muted" />,
        },
      ]}
    />
  );
}
