import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export type EmptyProps = { icon: LucideIcon; title: string; text: string; children?: ReactNode };

/** Says why nothing is here, and what to do next. */
export function Empty({ icon: Icon, title, text, children }: EmptyProps): ReactNode {
  return (
    <div className="flex flex-col items-center px-6 py-14 text-center">
      <span className="mb-4 rounded-xl border bg-canvas p-2.5 text-muted shadow-xs">
        <Icon className="size-5" />
      </span>
      <h2 className="font-semibold wrap-anywhere">{title}</h2>
      <p className="mt-1 max-w-sm text-pretty wrap-anywhere text-muted">{text}</p>
      {children && <div className="mt-5">{children}</div>}
    </div>
  );
}
