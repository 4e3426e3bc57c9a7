import type { ReactNode } from 'react';
import { Link } from '../ui/link';

export function Logo({ href }: { href: string }): ReactNode {
  return (
    <Link href={href} className="flex items-center gap-2 rounded-md text-base font-semibold tracking-tight">
      <svg aria-hidden viewBox="0 0 24 24" className="size-6">
        <rect width="24" height="24" rx="6" className="fill-ink" />
        <path
          d="m6.5 8 4 4-4 4m6.5-8 4 4-4 4"
          strokeWidth="2"
          strokeLinecap="round"
          strokeLinejoin="round"
          className="fill-none stroke-surface"
        />
      </svg>
      Relevo
    </Link>
  );
}
