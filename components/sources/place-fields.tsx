import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { TextField } from '../ui/field';

type Field = 'idPath' | 'typePath' | 'timePath' | `hmac.${'id' | 'type' | 'time'}Header`;

/** Where the id, the type and the time are: three fields in a row, each as its name, value and example. */
export function PlaceFields({
  fields,
  hint,
}: {
  fields: [Field, string | null | undefined, string?][];
  hint: string;
}): ReactNode {
  const t = useTranslations('fields.label');
  return (
    <div className="grid gap-x-4 gap-y-2 sm:grid-cols-3">
      {fields.map(([name, value, placeholder]) => (
        <TextField
          key={name}
          name={name}
          label={t(name)}
          defaultValue={value ?? ''}
          placeholder={placeholder}
          optional
          className="font-mono"
        />
      ))}
      <p className="col-span-full text-code text-muted">{hint}</p>
    </div>
  );
}
