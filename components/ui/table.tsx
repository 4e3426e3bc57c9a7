import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { CountMark } from './count-link';
import { Link } from './link';

export type Column<Row> = {
  header: string;
  cell: (row: Row) => ReactNode;
  /** A width class. Columns without one share what is left. */
  width?: string;
  /** Its cells hold buttons, and its header is only read aloud. */
  isActions?: boolean;
};

/** On a narrow screen each row becomes a stack: the first cell on a line of its own, and the rest after it. */
export function Table<Row extends { id: string }>({
  rows,
  columns,
}: {
  rows: Row[];
  columns: (Column<Row> | false)[];
}): ReactNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <div className="@container">
      <table className="block w-full text-left @3xl:table @3xl:table-fixed">
        <thead className="hidden border-b bg-canvas text-xs text-muted @3xl:table-header-group">
          <tr>
            {shown.map(({ header, width, isActions }) => (
              <th key={header} scope="col" className={clsx('h-9 px-2.5 font-medium first:pl-5 last:pr-5', width)}>
                <span className={clsx(isActions && 'sr-only')}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="block divide-y @3xl:table-row-group">
          {rows.map((row) => (
            <tr
              key={row.id}
              className="relative flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-3 hover:bg-canvas @3xl:table-row"
            >
              {shown.map(({ header, cell, isActions }) => (
                <td
                  key={header}
                  className={clsx(
                    'max-w-full min-w-0 @max-3xl:first:w-full @max-3xl:empty:hidden @3xl:px-2.5 @3xl:py-2.5 @3xl:first:pl-5 @3xl:last:pr-5',
                    isActions && 'ml-auto text-right',
                  )}
                >
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A row's first cell. The link covers the whole row. */
export function RowLink({
  title,
  detail,
  ...link
}: { href: string; title: string; detail?: string } & Partial<CountMark>): ReactNode {
  return (
    <Link
      {...link}
      className="block outline-none after:absolute after:inset-0 focus-visible:after:outline-2 focus-visible:after:-outline-offset-2 focus-visible:after:outline-focus"
    >
      <span className="line-clamp-2 font-medium wrap-anywhere">{title}</span>
      {detail && <span className="block truncate font-mono text-xs text-muted">{detail}</span>}
    </Link>
  );
}
