import type { ReactNode } from 'react';
import type { EventStatus } from '@/lib/events/event';
import { EVENT_LOG } from '@/lib/logs/list-events';
import { LiveLog, type LogPageProps } from '../logs/live-log';
import type { ReplayKind } from '../replays/replay-dialog';
import { useEventColumns } from './event-columns';

const REPLAYS: Record<EventStatus | 'any', ReplayKind[]> = {
  any: ['release', 'send', 'discard'],
  held: ['release', 'discard'],
  unrouted: ['release', 'send', 'discard'],
  skipped: ['send', 'release', 'discard'],
  pending: ['send'],
  delivered: ['send'],
  failed: ['send'],
  cancelled: ['send'],
};

export function EventLog(props: LogPageProps): ReactNode {
  return (
    <LiveLog
      {...props}
      of="events"
      log={EVENT_LOG}
      columns={useEventColumns(props.status === 'held')}
      describe={({ id, externalId }) => ({ eventId: id, name: externalId })}
      replays={REPLAYS}
    />
  );
}
