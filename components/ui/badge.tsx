import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export const TONES = {
  neutral: 'border-line bg-raised text-ink',
  warning: 'border-warning/25 bg-warning-soft text-warning',
  danger: 'border-danger/25 bg-danger-soft text-danger',
};
export type Tone = keyof typeof TONES;

export function Badge({
  tone = 'neutral',
  icon: Icon,
  children,
}: {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}): ReactNode {
  return (
    <span
      className={clsx(
        'inline-flex h-5.5 max-w-full min-w-0 items-center gap-1 rounded-md border px-1.5 align-middle text-xs font-medium whitespace-nowrap tabular-nums',
        TONES[tone],
      )}
    >
      {Icon && <Icon className="size-3.5" />}
      <span className="truncate">{children}</span>
    </span>
  );
}
