'use client';

import type { ReactNode } from 'react';
import {
  dismissMatchingRejectionsAction,
  dismissSelectedRejectionsAction,
  sendSelectedRejectionsOnAction,
} from '@/lib/entry/actions/rejections';
import { SelectionBar, SelectRow, useSelection } from '../logs/selection';
import { SelectionDialog } from '../logs/selection-dialog';
import { useIsAllowed } from '../ui/access';
import { Table, type Column } from '../ui/table';

type Row = { id: string; name: string; canSendOn: boolean; cells: ReactNode[] };

type RejectionRowsProps = {
  columns: Omit<Column<Row>, 'cell'>[];
  rows: Row[];
  /** All that the filter matches. `upTo` spares what arrives after they were counted. */
  matching: { count: number; sourceId?: string; reason?: string; upTo: string };
};

export function RejectionRows({ columns, rows, matching: { count, ...filter } }: RejectionRowsProps): ReactNode {
  const selection = useSelection(rows.map(({ id }) => id));
  const { selected, select } = selection;
  const canAct = useIsAllowed();
  const shared = { values: { ids: selected.join() }, onDone: () => select([]) };
  const sendable = rows.filter(({ id, canSendOn }) => canSendOn && selected.includes(id));
  const dismissal =
    selected.length > 0
      ? { action: dismissSelectedRejectionsAction, count: selected.length }
      : { action: dismissMatchingRejectionsAction, count, values: filter };

  const firstCell = ({ id, name, cells }: Row): ReactNode => (
    <div className="flex items-center gap-3">
      {canAct && <SelectRow id={id} name={name} selection={selection} />}
      <div className="min-w-0">{cells[0]}</div>
    </div>
  );
  return (
    <>
      {canAct && (
        <SelectionBar selection={selection}>
          {/* The key closes an open dialog whose selection has gone, which must not come to mean all. */}
          <SelectionDialog key={String(selected.length > 0)} kind="dismissRejections" {...shared} {...dismissal} />
          {sendable.length > 0 && (
            <SelectionDialog
              kind="sendRejections"
              action={sendSelectedRejectionsOnAction}
              count={sendable.length}
              {...shared}
            />
          )}
        </SelectionBar>
      )}
      <Table
        rows={rows}
        columns={columns.map((column, index) => ({
          ...column,
          cell: index === 0 ? firstCell : (row: Row) => row.cells[index],
        }))}
      />
    </>
  );
}
