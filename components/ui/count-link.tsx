import { useFormatter } from 'next-intl';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from './link';

type CountLinkProps = Omit<ComponentProps<typeof Link>, 'href'> & {
  /** How many rows the list at `href` has. */
  count: number;
  href: string;
};

/**
 * A figure that leads to the rows it counts. Without children it shows the bare number. A browser test follows every
 * link that has `data-count`, and fails if the list has another number of rows.
 */
export function CountLink({ count, children, className = 'link tabular-nums', ...props }: CountLinkProps): ReactNode {
  const format = useFormatter();
  return (
    <Link {...props} data-count={count} className={className}>
      {children ?? format.number(count)}
    </Link>
  );
}
