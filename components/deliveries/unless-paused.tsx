import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { pausedEndpointIds } from '@/lib/entry/dashboard/workspace';
import type { Delivery } from '@/lib/logs/delivery';
import { isOpen } from '@/lib/queue/delivery-state';

/** A paused endpoint's deliveries keep the times of their schedule, but nothing happens at those. */
export async function UnlessPaused({
  delivery,
  children,
}: {
  delivery: Delivery;
  children: ReactNode;
}): Promise<ReactNode> {
  if (!isOpen(delivery) || !(await pausedEndpointIds()).includes(delivery.endpointId)) return children;
  return (await getTranslations('deliveries'))('waitsForResume');
}
