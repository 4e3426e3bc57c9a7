import type { ReactNode } from 'react';
import { NotFound } from '@/components/shell/not-found';
import { PublicFrame } from '@/components/shell/public-frame';

export default function NotFoundPage(): ReactNode {
  return (
    <PublicFrame>
      <NotFound />
    </PublicFrame>
  );
}
