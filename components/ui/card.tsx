import clsx from 'clsx';
import type { ReactNode } from 'react';

type CardProps = {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** Names the card for screen readers when its title is not plain text. */
  label?: string;
  /** For a table or code that reaches the card's edges. */
  flush?: boolean;
  children?: ReactNode;
};

export function Card({ title, description, actions, label, flush, children }: CardProps): ReactNode {
  return (
    <section
      aria-label={typeof title === 'string' ? title : label}
      className="min-w-0 divide-y overflow-hidden rounded-xl border bg-surface shadow-xs"
    >
      {title && (
        <div className="flex min-h-14 flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 py-3 sm:px-5">
          <div className="min-w-0 flex-1 basis-52">
            <h2 className="font-semibold wrap-anywhere">{title}</h2>
            {description && <p className="mt-0.5 text-muted">{description}</p>}
          </div>
          {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {children && <div className={clsx(!flush && 'grid grid-cols-1 gap-4 p-4 sm:p-5')}>{children}</div>}
    </section>
  );
}

export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid gap-x-6 gap-y-4 sm:grid-cols-2 lg:grid-cols-3">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name} className="min-w-0">
          <dt className="text-xs text-muted">{name}</dt>
          <dd className="mt-1 wrap-anywhere">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function CodeBlock({ children }: { children: string }): ReactNode {
  return (
    <pre
      tabIndex={0}
      className="max-h-112 overflow-auto bg-canvas p-4 text-code wrap-anywhere whitespace-pre-wrap [tab-size:4] focus-visible:-outline-offset-2 sm:px-5"
    >
      {children}
    </pre>
  );
}
