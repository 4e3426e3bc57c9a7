import type { ReactNode } from 'react';
import { nameOf } from '@/lib/entry/dashboard/name-of';
import type { EventDetail } from '@/lib/events/event';
import { SkipReason } from '../routing/skip-reason';
import { Card } from '../ui/card';

/** Why endpoints that have since been deleted, or have left the source, passed the event over. `except` have not. */
export function PastSkips({ event, except }: { event: EventDetail; except: { id: string }[] }): Promise<ReactNode> {
  const skips = Object.entries(event.skips).filter(([endpointId]) => !except.some(({ id }) => id === endpointId));
  return Promise.all(
    skips.map(async ([endpointId, skip]) => (
      <Card
        key={endpointId}
        title={await nameOf('endpoint', endpointId)}
        description={
          <span className="wrap-anywhere">
            <SkipReason skip={skip} type={event.type} />
          </span>
        }
      />
    )),
  );
}
