import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { IfAllowed } from './access';
import { Link } from './link';

const VARIANTS = {
  primary: 'border-ink bg-ink text-surface shadow-xs hover:opacity-85',
  secondary: 'border-line-strong bg-surface text-ink shadow-xs hover:bg-raised',
  danger: 'border-danger/40 bg-surface text-danger shadow-xs hover:bg-danger-soft',
  ghost: 'border-transparent text-muted hover:bg-raised hover:text-ink',
};
const SIZES = { sm: 'h-8 px-2.5 text-code', md: 'h-9 px-3.5', lg: 'h-11 px-5 text-base', icon: 'size-8' };

export type ButtonLook = { variant?: keyof typeof VARIANTS; size?: keyof typeof SIZES; className?: string };

export function buttonClass({ variant = 'secondary', size = 'md', className }: ButtonLook): string {
  return clsx(
    'relative inline-flex max-w-full shrink-0 items-center justify-center gap-1.5 rounded-lg border font-medium whitespace-nowrap transition-colors disabled:opacity-50 aria-disabled:opacity-60',
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

export function Button({ variant, size, className, ...props }: ButtonLook & ComponentProps<'button'>): ReactNode {
  return <button type="button" {...props} className={buttonClass({ variant, size, className })} />;
}

/** One that leads to a page for creating something, whose path ends in /new, is hidden from viewers. */
export function ButtonLink({
  variant,
  size,
  className,
  ...props
}: ButtonLook & ComponentProps<typeof Link>): ReactNode {
  const link = <Link {...props} className={buttonClass({ variant, size, className })} />;
  return /^\/[^?]*\/new(\?|$)/.test(String(props.href)) ? <IfAllowed>{link}</IfAllowed> : link;
}
