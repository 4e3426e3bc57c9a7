import { useCallback, useLayoutEffect, useRef, useState, type ReactNode, type RefObject } from 'react';
import { isSame, type FormValues } from '@/lib/entry/dashboard/form-changes';

type Draft = {
  /** The stored values that the fields began with. */
  original?: FormValues;
  fields: ReactNode;
  /** A new key gives new fields, with their default values. */
  key: number;
};

type DraftControl = Draft & {
  /** Someone else has saved since, and the user's typing keeps the fields from showing it. */
  isBehind: boolean;
  discard: () => void;
  /** `sent` is what `typedIn` gave when the form was submitted. */
  markSaved: (saved: FormValues | undefined, sent: string) => void;
};

/** Without empty fields, so that merely showing more of them is no edit. */
export function typedIn(form: HTMLFormElement): string {
  return JSON.stringify([...new FormData(form)].filter(([, value]) => value !== ''));
}

/** Finds the focused control again among new fields. */
function selectorOfFocus(form: HTMLFormElement): string | undefined {
  const focused = document.activeElement;
  if (!form.contains(focused)) return undefined;
  return focused instanceof HTMLInputElement || focused instanceof HTMLSelectElement
    ? `[name="${CSS.escape(focused.name)}"]`
    : '[type=submit]';
}

/**
 * The fields of a settings form follow what is stored until the user edits one. From then on they stay as they are,
 * with the values that they began with, which tell the server what the user changed.
 */
export function useDraft(
  formRef: RefObject<HTMLFormElement | null>,
  stored: FormValues | undefined,
  fields: ReactNode,
): DraftControl {
  const [draft, setDraft] = useState<Draft & { isDone?: boolean }>({ original: stored, fields, key: 0 });
  const [isBehind, setBehind] = useState(false);
  const unedited = useRef<string>(undefined);
  const focus = useRef<string>(undefined);
  const isCurrent = isSame(stored, draft.original);
  if (draft.isDone) setDraft({ original: stored, fields, key: draft.key + 1 });
  else if (stored && isCurrent && fields !== draft.fields) setDraft({ ...draft, fields });

  const discard = useCallback((): void => {
    focus.current = selectorOfFocus(formRef.current!);
    setDraft((draft) => ({ ...draft, isDone: true }));
  }, [formRef]);

  useLayoutEffect(() => {
    unedited.current = typedIn(formRef.current!);
    if (focus.current) formRef.current!.querySelector<HTMLElement>(focus.current)?.focus({ preventScroll: true });
    focus.current = undefined;
  }, [formRef, draft.key]);

  useLayoutEffect(() => {
    const isEdited = !isCurrent && typedIn(formRef.current!) !== unedited.current;
    if (!isCurrent && !isEdited) discard();
    setBehind(isEdited);
  }, [formRef, stored, isCurrent, discard]);

  function markSaved(saved: FormValues | undefined, sent: string): void {
    if (!stored || !formRef.current) return;
    // New fields show the values as they were stored, and take a typed password off the screen.
    if (typedIn(formRef.current) === sent) return discard();
    unedited.current = sent;
    setDraft((draft) => ({ ...draft, original: { ...draft.original, ...saved } }));
  }

  return { ...draft, fields: stored ? draft.fields : fields, isBehind, discard, markSaved };
}
