import type { ReactNode } from 'react';
import { HeldBanner } from '@/components/events/held-banner';
import { NotFound } from '@/components/shell/not-found';

export default function NotFoundPage(): ReactNode {
  return (
    <>
      <HeldBanner />
      <NotFound />
    </>
  );
}
