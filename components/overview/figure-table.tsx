'use client';

import { useState, type ReactNode } from 'react';
import type { ChartLink } from './bar-chart';

type FigureTableProps = {
  label: string;
  headers: string[];
  rows: { span: string; cells: { text: string; link?: ChartLink }[] }[];
};

/** The charts' figures, newest first. It is larger than the rest of the page, so it is rendered only once opened. */
export function FigureTable({ label, headers, rows }: FigureTableProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <div className="border-t text-code">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="w-full px-4 py-2.5 text-left text-muted hover:text-ink focus-visible:-outline-offset-2 sm:px-5"
      >
        {label}
      </button>
      {isOpen && (
        <div className="overflow-x-auto">
          <table className="w-full text-right whitespace-nowrap tabular-nums [&_td]:px-4 [&_th]:px-4 [&_th]:py-1.5 [&_th]:font-normal [&_th:first-child]:text-left [&_tr]:border-t">
            <thead className="bg-canvas text-xs text-muted">
              <tr>
                {headers.map((header) => (
                  <th key={header} scope="col">
                    {header}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.toReversed().map(({ span, cells }, row) => (
                <tr key={row}>
                  <th scope="row">{span}</th>
                  {cells.map(({ text, link }, column) => (
                    <td key={column}>
                      {link ? (
                        <a {...link} className="hover:underline">
                          {text}
                        </a>
                      ) : (
                        text
                      )}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </div>
  );
}
