import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from '../ui/link';

type NodeProps = { icon: LucideIcon; name: string; href?: string; isMissing?: boolean; children?: ReactNode };

/** One end of a link. Its first line is as high as a `Connector`, whose line so meets it. */
export function MapNode({ icon: Icon, name, href, isMissing, children }: NodeProps): ReactNode {
  return (
    <div
      className={clsx(
        'flex min-w-0 gap-2 self-start rounded-lg border px-2.5 py-2',
        isMissing ? 'border-dashed border-warning text-warning' : 'border-line-strong bg-surface shadow-xs',
      )}
    >
      <Icon className={clsx('mt-0.5 @max-md:hidden', !isMissing && 'text-muted')} />
      <div className="grid min-w-0 flex-1 gap-1">
        {href ? (
          <Link href={href} title={name} className="line-clamp-2 rounded font-medium wrap-anywhere hover:underline">
            {name}
          </Link>
        ) : (
          <span className="font-medium">{name}</span>
        )}
        {children}
      </div>
    </div>
  );
}
