import { useFormatter } from 'next-intl';
import type { ComponentProps, ReactNode } from 'react';
import { buttonClass } from './button';
import { Link } from './link';

type CountLinkProps = Omit<ComponentProps<typeof Link>, 'href'> & {
  /** How many rows the list at `href` has. */
  count: number;
  href: string;
};

export type CountMark = { 'data-count': number; 'data-count-of': 'rows' | 'attempts' };

/**
 * For a link, or an element inside one. A browser test follows every link so marked, and fails if the list has another
 * number of rows, or those have another number of attempts in its time range.
 */
export function countMark(count: number, of: CountMark['data-count-of'] = 'rows'): CountMark {
  return { 'data-count': count, 'data-count-of': of };
}

/** A figure that leads to the rows it counts. Without children it shows the bare number. */
export function CountLink({ count, children, className = 'link tabular-nums', ...props }: CountLinkProps): ReactNode {
  const format = useFormatter();
  return (
    <Link {...props} {...countMark(count)} className={className}>
      {children ?? format.number(count)}
    </Link>
  );
}

/** For a notice whose title has the figure. */
export function CountButton(props: CountLinkProps): ReactNode {
  return <CountLink {...props} className={buttonClass({ size: 'sm' })} />;
}
