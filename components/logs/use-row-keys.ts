import { useEffect, useEffectEvent } from 'react';

const STEPS: Record<string, number> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

type RowKeys = {
  ids: string[];
  openId?: string;
  open: (id?: string) => void;
  toggle: (id: string) => void;
};

export function rowIdAt(element: Element): string | undefined {
  return element.closest('tr')?.querySelector<HTMLElement>('[data-row]')?.dataset.row;
}

/** j, k and the arrows move the panel, x selects, Escape closes. The row's link has the focus, so Enter follows it. */
export function useRowKeys({ ids, openId, open, toggle }: RowKeys): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as HTMLElement;
    const isTyping = target.closest('input:not([type=checkbox]), select, textarea, [role=dialog]');
    if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;

    const id = openId ?? rowIdAt(target);
    const step = STEPS[event.key];
    // Until a row is in play, the arrows scroll the page.
    if (step && (id || !event.key.startsWith('Arrow'))) {
      event.preventDefault();
      const place = ids.indexOf(id ?? '');
      open(place < 0 ? ids[0] : (ids[place + step] ?? id));
    } else if (event.key === 'x' && id) toggle(id);
    else if (event.key === 'Escape' && openId) open(undefined);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}
