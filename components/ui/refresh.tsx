'use client';

import { useRouter } from 'next/navigation';
import { use, useEffect, useTransition } from 'react';
import { isAnotherTabInUse } from '../shell/keep-workspace';
import { AccessContext } from './access';
import { msSinceToast } from './toast';

const SEARCH_SECONDS = 15;
const AFTER_CHANGE_MS = 5000;

/** A search is too much work to repeat every few seconds, except to show what came of a change just made. */
function isTooOftenForSearch(seconds: number): boolean {
  const isSearch = Boolean(new URLSearchParams(location.search).get('q'));
  return isSearch && seconds < SEARCH_SECONDS && msSinceToast() > AFTER_CHANGE_MS;
}

/** Next answers a failed refresh by loading the page anew, which during a restart would leave the browser's error page. */
function isServerUp(): Promise<boolean> {
  return fetch('/api/health').then(
    ({ ok }) => ok,
    () => false,
  );
}

/** Back and Forward show a page as it was left, and a tab may have been out of sight for hours. */
export function RefreshOnReturn(): null {
  const router = useRouter();
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    // Returning to a tab fires two of these events.
    let isChecking = false;
    async function refresh(): Promise<void> {
      if (document.hidden || isChecking) return;
      isChecking = true;
      if ((await isServerUp()) && !signal.aborted) router.refresh();
      isChecking = false;
    }
    for (const sign of ['popstate', 'focus', 'visibilitychange']) addEventListener(sign, refresh, { signal });
    addEventListener('pageshow', ({ persisted }) => persisted && refresh(), { signal });
    // Back to a document that is no longer in memory may take it from the browser's cache.
    const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if (load?.type === 'back_forward' && load.transferSize === 0) void refresh();
    return () => listening.abort();
  }, [router]);
  return null;
}

/** Renders the page again this often while it is in view, and never while the last refresh is under way. */
export function Refresh({ seconds }: { seconds: number }): null {
  const router = useRouter();
  const workspaceId = use(AccessContext)?.workspaceId;
  const [isRefreshing, startTransition] = useTransition();
  useEffect(() => {
    if (isRefreshing) return;
    let isWanted = true;
    const timer = setInterval(async () => {
      if (document.hidden || isTooOftenForSearch(seconds)) return;
      if ((await isServerUp()) && isWanted && !isAnotherTabInUse(workspaceId)) startTransition(() => router.refresh());
    }, seconds * 1000);
    return () => {
      isWanted = false;
      clearInterval(timer);
    };
  }, [router, seconds, isRefreshing, workspaceId]);
  return null;
}
