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

/** Renders the page again, if it is in view, whenever `listen` calls for that. */
function useRefreshWhen(listen: (refresh: () => void, signal: AbortSignal) => void): void {
  const router = useRouter();
  useEffect(() => {
    const listening = new AbortController();
    // Returning to a tab fires two events.
    let isChecking = false;
    async function refresh(): Promise<void> {
      if (document.hidden || isChecking) return;
      isChecking = true;
      if ((await isServerUp()) && !listening.signal.aborted) router.refresh();
      isChecking = false;
    }
    listen(refresh, listening.signal);
    return () => listening.abort();
  }, [router, listen]);
}

function onBack(refresh: () => void, signal: AbortSignal): void {
  addEventListener('popstate', refresh, { signal });
  addEventListener('pageshow', ({ persisted }) => persisted && refresh(), { signal });
  // A document that is no longer in memory may come from the browser's cache.
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  if (load?.type === 'back_forward' && load.transferSize === 0) refresh();
}

function onFocus(refresh: () => void, signal: AbortSignal): void {
  for (const sign of ['focus', 'visibilitychange']) addEventListener(sign, refresh, { signal });
}

/** Back and Forward would show a page as it was left. */
export function RefreshOnBack(): null {
  useRefreshWhen(onBack);
  return null;
}

/** For a tab that the user returns to. Not for a page that asks them to confirm the list that they have read. */
export function RefreshOnFocus(): null {
  useRefreshWhen(onFocus);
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
