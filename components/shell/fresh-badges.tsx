'use client';

import { useRouter } from 'next/navigation';
import { createContext, use, useEffect, type ReactNode } from 'react';

const InLayout = createContext<string | undefined>(undefined);

/** In the layout, around its page: the figures that the sidebar's badges were drawn from. */
export function BadgesShown({ figures, children }: { figures: string; children: ReactNode }): ReactNode {
  return <InLayout value={figures}>{children}</InLayout>;
}

/** In a page. A navigation keeps the layout, so that is rendered again if the page has found other figures. */
export function FreshBadges({ figures }: { figures: string }): null {
  const router = useRouter();
  const inLayout = use(InLayout);
  useEffect(() => {
    if (inLayout !== undefined && inLayout !== figures) router.refresh();
  }, [figures, inLayout, router]);
  return null;
}
