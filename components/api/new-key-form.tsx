'use client';

import { useState, type ReactNode } from 'react';
import type { Action } from '@/lib/actions/action';
import { CopyField } from '../ui/copy';
import { Form } from '../ui/form';

type Props = { action: Action; label: string; note: string; children: ReactNode };

/** The new key lives only in this component's state, so it is gone once the page is left. */
export function NewKeyForm({ action, label, note, children }: Props): ReactNode {
  const [key, setKey] = useState<string>();
  const create: Action = async (form) => {
    const result = await action(form);
    if (result.secret) setKey(result.secret);
    return result;
  };
  return (
    <>
      <Form key={key} action={create} className="grid items-start gap-4 sm:grid-cols-[1fr_1fr_auto]">
        {children}
      </Form>
      {key && (
        <div role="status" className="grid gap-1.5">
          <CopyField label={label} value={key} />
          <p className="text-muted">{note}</p>
        </div>
      )}
    </>
  );
}
