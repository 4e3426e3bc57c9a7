import type { ReactNode } from 'react';
import { Link } from './link';

export const SEGMENTS = 'inline-flex max-w-full gap-0.5 overflow-x-auto rounded-lg bg-raised p-0.5';
export const SEGMENT =
  'flex h-8 items-center rounded-md px-2.5 text-code font-medium whitespace-nowrap text-muted hover:text-ink focus-visible:-outline-offset-2 aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:shadow-xs aria-[current=true]:bg-surface aria-[current=true]:text-ink aria-[current=true]:shadow-xs';

type TabsProps = { label: string; tabs: { href: string; label: string; isCurrent: boolean }[] };

/** The parts of a page, under its heading. They wrap on a phone, where a strip that scrolled would hide the last ones. */
export function PageTabs({ label, tabs }: TabsProps): ReactNode {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-x-4 border-b sm:gap-x-6">
      {tabs.map(({ href, label, isCurrent }) => (
        <Link
          key={href}
          href={href}
          aria-current={isCurrent && 'page'}
          className="-mb-px flex h-10 items-center border-b-2 border-transparent font-medium text-muted hover:text-ink aria-[current=page]:border-ink aria-[current=page]:text-ink"
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}

/** Each tab is an address, so the choice survives a reload and can be shared. */
export function Tabs({ label, tabs }: TabsProps): ReactNode {
  return (
    <nav aria-label={label} className={SEGMENTS}>
      {tabs.map(({ href, label, isCurrent }) => (
        <Link key={href} href={href} scroll={false} aria-current={isCurrent} className={SEGMENT}>
          {label}
        </Link>
      ))}
    </nav>
  );
}
