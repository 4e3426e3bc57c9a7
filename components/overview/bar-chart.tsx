// Sent as data: streamed in pieces, React would wrap them in a style attribute that the security policy refuses.
'use client';

import type { ReactNode } from 'react';
import type { CountMark } from '../ui/count-link';

export type ChartLink = { href: string } & Partial<CountMark>;
export type Bar = { value: number | null; title: string; link?: ChartLink; colour: string };

const HEIGHT = 64;
const SLOT = 10;
/** So that one failure among thousands still shows. */
const LEAST_HEIGHT = 2;

/** For the eye and the pointer. The same figures and links are in a table, for the keyboard and for screen readers. */
export function BarChart({ bars, top }: { bars: Bar[]; top: number }): ReactNode {
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${bars.length * SLOT} ${HEIGHT}`}
      preserveAspectRatio="none"
      className="h-16 w-full border-b border-line-strong"
    >
      {bars.map(({ value, title, link, colour }, index) => {
        if (value === null) return null;
        const height = Math.max(LEAST_HEIGHT, Math.round((value / (top || 1)) * HEIGHT));
        return (
          <a key={index} {...link} tabIndex={-1} className="fill-transparent hover:fill-raised">
            <title>{title}</title>
            <rect x={index * SLOT} width={SLOT} height={HEIGHT} />
            <rect x={index * SLOT + 1} y={HEIGHT - height} width={SLOT - 2} height={height} className={colour} />
          </a>
        );
      })}
    </svg>
  );
}
