import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';

export type Selection = {
  /** Of all the rows on show, and of those among them that are ticked. */
  ids: string[];
  selected: string[];
  select: (ids: string[]) => void;
  toggle: (id: string) => void;
};

export function useSelection(ids: string[]): Selection {
  const [ticked, select] = useState<string[]>([]);
  return {
    ids,
    selected: ticked.filter((id) => ids.includes(id)),
    select,
    toggle: (id) => select(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id]),
  };
}

export function SelectRow({ id, name, selection }: { id: string; name: string; selection: Selection }): ReactNode {
  const t = useTranslations('ui.log');
  return (
    // Above a link that covers the whole row.
    <label className="relative z-1 -m-2 flex p-2">
      <input
        type="checkbox"
        aria-label={t('select', { name })}
        checked={selection.selected.includes(id)}
        onChange={() => selection.toggle(id)}
        className="size-4 accent-ink"
      />
    </label>
  );
}

/** The bar above a table: what its buttons act on, and then those buttons. */
export function SelectionBar({ selection, children }: { selection: Selection; children: ReactNode }): ReactNode {
  const t = useTranslations('ui.log');
  const { ids, selected, select } = selection;
  const isAll = selected.length === ids.length;
  return (
    <div className="flex flex-wrap items-center gap-2 border-b px-4 pt-2.5 pb-4 md:px-5">
      <input
        type="checkbox"
        aria-label={t('selectPage')}
        checked={isAll}
        ref={(box) => void (box && (box.indeterminate = !isAll && selected.length > 0))}
        onChange={() => select(isAll ? [] : ids)}
        className="mr-1 size-4 accent-ink"
      />
      <span aria-live="polite" className="min-w-24 text-code text-muted max-sm:basis-4/5">
        {t('scope', { count: selected.length })}
      </span>
      {children}
    </div>
  );
}
