'use client';

import NextLink, { useLinkStatus } from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

function Progress(): ReactNode {
  const { pending } = useLinkStatus();
  return pending && <span aria-hidden className="fixed inset-x-0 top-0 z-50 h-0.5 bg-ink motion-safe:animate-pulse" />;
}

/** Shows that its page is loading. Nothing is prefetched: a log would ask for fifty pages that are soon outdated. */
export function Link({ children, ...props }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <Progress />
    </NextLink>
  );
}
