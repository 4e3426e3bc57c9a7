import { getFormatter, getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { failedByEndpoint, rejectionCounts, retryingByEndpoint, total, waitingCount } from '@/lib/dashboard/workspace';
import { Link } from '../ui/link';

/** What is waiting for someone, each linked to its list. */
export async function Totals(): Promise<ReactNode> {
  const [t, format] = await Promise.all([getTranslations('overview.totals'), getFormatter()]);
  const tiles = [
    ['failed', '/failed', 'text-danger', total(await failedByEndpoint())],
    ['retrying', '/deliveries?status=retrying', 'text-warning', total(await retryingByEndpoint())],
    ['held', '/held', 'text-warning', await waitingCount('held')],
    ['rejected', '/rejections', 'text-warning', total(await rejectionCounts())],
  ] as const;
  return (
    <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
      {tiles.map(([name, href, colour, count]) => (
        <Link
          key={name}
          href={href}
          className="flex flex-col justify-between gap-1 rounded-xl border bg-surface p-4 shadow-xs hover:border-line-strong sm:px-5"
        >
          <span className="text-code text-muted">{t(name)}</span>
          <span className={`text-2xl font-semibold tabular-nums ${count > 0 ? colour : ''}`}>
            {format.number(count)}
          </span>
        </Link>
      ))}
    </div>
  );
}
