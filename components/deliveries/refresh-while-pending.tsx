import type { ReactNode } from 'react';
import { refreshPace } from '@/lib/dashboard/refresh-pace';
import type { Delivery } from '@/lib/deliveries/delivery';
import { Refresh } from '../ui/refresh';

export function RefreshWhilePending({ deliveries }: { deliveries: Delivery[] }): ReactNode {
  const seconds = refreshPace(deliveries);
  return seconds && <Refresh seconds={seconds} />;
}
