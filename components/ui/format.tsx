import clsx from 'clsx';
import { useFormatter, useNow } from 'next-intl';
import type { ReactNode } from 'react';

const DAY_AND_TIME = { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit', second: '2-digit' } as const;

/** Each unit with its size, largest first. */
const UNITS = {
  bytes: { terabyte: 1e12, gigabyte: 1e9, megabyte: 1e6, kilobyte: 1e3, byte: 1 },
  milliseconds: { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000, millisecond: 1 },
};

type TimeProps = { date: Date; show?: 'moment' | 'distance' | 'both'; className?: string };

export function Time({ date, show = 'moment', className }: TimeProps): ReactNode {
  const format = useFormatter();
  const now = useNow();
  const year = date.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  // Some regions write "p.m.", whose last dot would double the full stop of a sentence that ends in a time.
  const moment = format.dateTime(date, { ...DAY_AND_TIME, year }).replace(/([ap])\.\s?m\./, '$1m');
  const distance = format.relativeTime(date, now);
  return (
    <time
      dateTime={date.toISOString()}
      title={format.dateTime(date, { dateStyle: 'full', timeStyle: 'long' })}
      className={clsx('tabular-nums', className)}
    >
      {{ moment, distance, both: `${moment} (${distance})` }[show]}
    </time>
  );
}

/** Writes a size or a duration in the largest unit that it fills. */
export function useAmount(
  kind: keyof typeof UNITS,
  unitDisplay: 'short' | 'long' = 'short',
): (amount: number) => string {
  const format = useFormatter();
  const units = Object.entries(UNITS[kind]);
  return (amount) => {
    const [unit, size] = units.find(([, size]) => amount >= size) ?? units.at(-1)!;
    const display = unit === 'byte' ? 'long' : unitDisplay;
    return format.number(amount / size, { style: 'unit', unit, unitDisplay: display, maximumFractionDigits: 1 });
  };
}
