'use client';

import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { Action } from '@/lib/entry/actions/action';
import type { Needs } from './access';
import { CopyField } from './copy';
import { Form } from './form';

type ShownOnceProps = Needs & { action: Action; label: string; note: string; className: string; children: ReactNode };

/** A form whose action answers with a secret that cannot be asked for again. */
export function ShownOnceForm({ action, needs, label, note, className, children }: ShownOnceProps): ReactNode {
  const [secret, setSecret] = useState<string>();
  const answer = useRef<HTMLDivElement>(null);
  // The form is made anew, which would drop the focus. The middle of the screen is clear of the toast.
  useEffect(() => {
    answer.current?.focus({ preventScroll: true });
    answer.current?.scrollIntoView({ block: 'center' });
  }, [secret]);

  const submit: Action = async (form) => {
    const result = await action(form);
    if (result.secret) setSecret(result.secret);
    return result;
  };

  return (
    <>
      <Form key={secret} action={submit} needs={needs} className={className}>
        {children}
      </Form>
      {secret && (
        <div ref={answer} tabIndex={-1} role="status" className="grid gap-1.5 border-t pt-4 outline-none">
          <CopyField label={label} value={secret} />
          <p className="text-code text-muted">{note}</p>
        </div>
      )}
    </>
  );
}
