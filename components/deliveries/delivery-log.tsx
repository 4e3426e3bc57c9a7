import type { ReactNode } from 'react';
import { withJustRetried } from '@/lib/entry/dashboard/just-retried';
import { isNarrowed } from '@/lib/entry/dashboard/query';
import type { StatusFilter } from '@/lib/logs/delivery-filter';
import { DELIVERY_LOG } from '@/lib/logs/list-deliveries';
import { LiveLog, type LogPageProps } from '../logs/live-log';
import type { ReplayKind } from '../replays/replay-dialog';
import { useDeliveryColumns } from './delivery-table';
import { RefreshWhilePending } from './refresh-while-pending';

const REPLAYS: Record<StatusFilter | 'any', ReplayKind[]> = {
  any: ['retry', 'cancel', 'dismiss'],
  undelivered: ['retry', 'cancel', 'dismiss'],
  pending: ['cancel'],
  retrying: ['retry', 'cancel'],
  succeeded: ['resend'],
  failed: ['retry', 'dismiss'],
  cancelled: ['retry'],
};

export function DeliveryLog(props: LogPageProps): ReactNode {
  return (
    <LiveLog
      {...props}
      of="deliveries"
      log={DELIVERY_LOG}
      columns={useDeliveryColumns()}
      describe={({ eventId, externalId }) => ({ eventId, name: externalId })}
      replays={REPLAYS}
      amend={async (list, { status, endpointId, ...others }, cursor) =>
        (status === 'failed' || status === 'retrying') && !isNarrowed(others)
          ? withJustRetried(list, { endpointId, cursor })
          : list
      }
      beside={(deliveries) => <RefreshWhilePending deliveries={deliveries} />}
    />
  );
}
