import { Ban, Check, CircleDashed, Clock, FunnelX, Pause, RefreshCw, X, type LucideIcon } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { DeliveryStatus } from '@/lib/queue/delivery-state';
import type { EventStatus } from '@/lib/events/event';
import { Badge, type Tone } from '../ui/badge';

type Status = DeliveryStatus | EventStatus;

export const STATUS_LOOKS: Record<Status, [LucideIcon, Tone]> = {
  succeeded: [Check, 'neutral'],
  delivered: [Check, 'neutral'],
  pending: [Clock, 'neutral'],
  cancelled: [Ban, 'neutral'],
  skipped: [FunnelX, 'neutral'],
  retrying: [RefreshCw, 'warning'],
  held: [Pause, 'warning'],
  unrouted: [CircleDashed, 'warning'],
  failed: [X, 'danger'],
};

export function StatusBadge({
  status,
  of = 'deliveries',
}: {
  status: Status;
  of?: 'deliveries' | 'events';
}): ReactNode {
  // Spanish words agree with their noun, so events and deliveries each have their own.
  const t = useTranslations(`${of}.status` as 'deliveries.status');
  const [icon, tone] = STATUS_LOOKS[status];
  return (
    <Badge icon={icon} tone={tone}>
      {t(status as DeliveryStatus)}
    </Badge>
  );
}
