'use client';

import { ArrowUp } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useRef, useState, type MouseEvent, type ReactNode } from 'react';
import { Button } from '../ui/button';
import { Table, type Column } from '../ui/table';
import { SelectRow, useSelection } from './selection';
import { SidePanel } from './side-panel';
import { Toolbar, type ToolbarProps } from './toolbar';
import { rowIdAt, useRowKeys } from './use-row-keys';
import { useSteadyRows, type Feed } from './use-steady-rows';

export type LiveRow = {
  id: string;
  eventId: string;
  name: string;
  cells: ReactNode[];
};

type LiveRowsProps = Feed<LiveRow> & { columns: Omit<Column<LiveRow>, 'cell'>[]; toolbar: ToolbarProps };

export function LiveRows({ columns, toolbar, ...feed }: LiveRowsProps): ReactNode {
  const t = useTranslations('ui.log');
  const table = useRef<HTMLDivElement>(null);
  const { shown, waiting, showAll } = useSteadyRows(feed);
  const [opened, setOpened] = useState<LiveRow>();
  const ids = shown.map(({ id }) => id);
  const selection = useSelection(ids);
  // The panel outlasts its row, which a retry may take out of the filter.
  const current = shown.find(({ id }) => id === opened?.id) ?? opened;

  function open(id?: string): void {
    setOpened(shown.find((row) => row.id === id));
    table.current?.querySelector<HTMLElement>(`[data-row="${id ?? current?.id}"] a`)?.focus();
  }
  useRowKeys({ ids, openId: current?.id, open, toggle: selection.toggle });

  function openClicked({ target }: MouseEvent): void {
    const element = target as HTMLElement;
    const id = rowIdAt(element);
    if (id && !element.closest('a, button, label') && !getSelection()?.toString()) open(id);
  }

  const firstCell = ({ id, name, cells }: LiveRow): ReactNode => (
    <div data-row={id} data-open={id === current?.id || undefined} className="flex items-center gap-3">
      <SelectRow id={id} name={name} selection={selection} />
      <div className="min-w-0">{cells[0]}</div>
    </div>
  );

  return (
    <>
      <Toolbar {...toolbar} selection={selection} />
      <div
        ref={table}
        onClick={openClicked}
        className="relative [&_[data-row]_a]:scroll-my-24 [&_[data-row]_a]:after:pointer-events-none [&_[data-row]_a:hover]:underline [&_tbody_tr]:cursor-pointer [&_tr:has([data-open])]:bg-raised"
      >
        <div aria-live="polite" className="pointer-events-none absolute inset-x-0 -top-3.5 z-10 flex justify-center">
          {waiting.total > 0 && (
            <Button variant="primary" size="sm" className="pointer-events-auto h-7! rounded-full!" onClick={showAll}>
              <ArrowUp />
              {t(waiting.isExact ? 'new' : 'newAtLeast', { count: waiting.total })}
            </Button>
          )}
        </div>
        <Table
          rows={shown}
          columns={columns.map((column, index) => ({
            ...column,
            cell: index === 0 ? firstCell : (row: LiveRow) => row.cells[index],
          }))}
        />
      </div>
      {current && <SidePanel row={current} version={feed.rows} close={() => open(undefined)} />}
    </>
  );
}
