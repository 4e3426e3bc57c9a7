'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useTransition } from 'react';

/** Next answers a failed refresh by loading the page anew, which during a restart would leave the browser's error page. */
function isServerUp(): Promise<boolean> {
  return fetch('/api/health').then(
    ({ ok }) => ok,
    () => false,
  );
}

/** Renders the page again this often while it is in view, and never while the last refresh is under way. */
export function Refresh({ seconds }: { seconds: number }): null {
  const router = useRouter();
  const [isRefreshing, startTransition] = useTransition();
  useEffect(() => {
    if (isRefreshing) return;
    let isWanted = true;
    const timer = setInterval(async () => {
      if (!document.hidden && (await isServerUp()) && isWanted) startTransition(() => router.refresh());
    }, seconds * 1000);
    return () => {
      isWanted = false;
      clearInterval(timer);
    };
  }, [router, seconds, isRefreshing]);
  return null;
}
