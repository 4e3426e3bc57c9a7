'use client';

import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { Link } from '../ui/link';

export function NavLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const isCurrent = `${usePathname()}/`.startsWith(`${href}/`);
  return (
    <Link
      href={href}
      aria-current={isCurrent ? 'page' : undefined}
      className="flex h-9 items-center gap-2.5 rounded-lg px-2.5 font-medium text-muted hover:bg-raised hover:text-ink focus-visible:-outline-offset-2 aria-[current=page]:bg-raised aria-[current=page]:text-ink lg:h-7 lg:tall:h-8"
    >
      {children}
    </Link>
  );
}
