'use client';

import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { Action, ActionResult } from '@/lib/entry/actions/action';
import type { Needs } from './access';
import { CopyField } from './copy';
import { Form } from './form';

type ShownOnceProps = Needs & {
  action: Action;
  /** The ids of those that still work. A secret is no longer offered once its `secretOf` has left them. */
  validIds: string[];
  label: string;
  note: string;
  className: string;
  children: ReactNode;
};

/** A form whose action answers with a secret that cannot be asked for again. */
export function ShownOnceForm({
  action,
  validIds,
  needs,
  label,
  note,
  className,
  children,
}: ShownOnceProps): ReactNode {
  const [shown, setShown] = useState<ActionResult & { wasListed?: boolean }>({});
  const { secret, secretOf = '', wasListed } = shown;
  // The answer can come before the list that has it.
  const isListed = validIds.includes(secretOf);
  if (isListed && !wasListed) setShown({ ...shown, wasListed: true });
  const answer = useRef<HTMLDivElement>(null);
  // The form is made anew, which would drop the focus. The middle of the screen is clear of the toast.
  useEffect(() => {
    answer.current?.focus({ preventScroll: true });
    answer.current?.scrollIntoView({ block: 'center' });
  }, [secret]);

  const submit: Action = async (form) => {
    const result = await action(form);
    if (result.secret) setShown(result);
    return result;
  };

  return (
    <>
      <Form key={secret} action={submit} needs={needs} className={className}>
        {children}
      </Form>
      {secret && (isListed || !wasListed) && (
        <div ref={answer} tabIndex={-1} role="status" className="grid gap-1.5 border-t pt-4 outline-none">
          <CopyField label={label} value={secret} />
          <p className="text-code text-muted">{note}</p>
        </div>
      )}
    </>
  );
}
