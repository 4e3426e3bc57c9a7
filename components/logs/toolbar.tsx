import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { deleteSelectedEventsAction } from '@/lib/entry/actions/events';
import type { Query } from '@/lib/entry/dashboard/query';
import { ReplayDialog, type ReplayKind } from '../replays/replay-dialog';
import type { Option } from '../ui/field';
import { ExportLinks } from './export-links';
import { SelectionBar, type Selection } from './selection';
import { SelectionDialog } from './selection-dialog';

export type ToolbarProps = { of: 'events' | 'deliveries'; filter: Query; kinds: ReplayKind[]; endpoints: Option[] };

/** Acts on the selected rows or, with none selected, on all that match the filter. */
export function Toolbar({
  of,
  filter,
  kinds,
  endpoints,
  selection,
}: ToolbarProps & { selection: Selection }): ReactNode {
  const t = useTranslations('ui.log');
  const { selected, select } = selection;
  const hasSelection = selected.length > 0;
  // Sending a whole log again, or deleting it, is too easily done by mistake.
  const canResend = hasSelection && of === 'deliveries' && !filter.status;
  return (
    <SelectionBar selection={selection}>
      {[...kinds, ...(canResend ? (['resend'] as const) : [])].map((kind) => (
        <ReplayDialog
          key={kind}
          kind={kind}
          variant={kind === 'release' && filter.status === 'held' ? 'primary' : undefined}
          filter={kind === 'resend' ? { ...filter, status: 'succeeded' } : filter}
          ids={selected}
          endpoints={endpoints}
          onStarted={() => select([])}
        />
      ))}
      {hasSelection && of === 'events' && (
        <SelectionDialog
          kind="deleteEvents"
          action={deleteSelectedEventsAction}
          count={selected.length}
          values={{ ids: selected.join() }}
          onDone={() => select([])}
        />
      )}
      <div className="ml-auto flex items-center">
        {!hasSelection && <span className="mr-3 text-xs text-muted max-xl:hidden">{t('keys')}</span>}
        <ExportLinks of={of} filter={filter} selected={selected} />
      </div>
    </SelectionBar>
  );
}
