'use client';

import { useState, type ReactNode } from 'react';

type Choice = { value: string; label: string; fields: ReactNode };

/** Radio buttons, followed by `children` and by the fields of the chosen provider alone. */
export function ProviderPicker({
  label,
  choices,
  children,
}: {
  label: string;
  choices: Choice[];
  children: ReactNode;
}): ReactNode {
  const [chosen, choose] = useState(choices[0]!.value);
  return (
    <>
      <fieldset className="min-w-0">
        <legend className="mb-1.5 font-medium">{label}</legend>
        <div className="grid grid-cols-2 gap-2 sm:grid-cols-4">
          {choices.map(({ value, label }) => (
            <label
              key={value}
              className="flex min-h-12 cursor-pointer items-center gap-2 rounded-lg border border-line-strong px-3 py-1 leading-tight has-checked:border-ink has-checked:bg-raised"
            >
              <input
                type="radio"
                name="provider"
                value={value}
                checked={value === chosen}
                onChange={() => choose(value)}
                className="size-4 shrink-0 accent-ink"
              />
              {label}
            </label>
          ))}
        </div>
      </fieldset>
      {children}
      {choices.find(({ value }) => value === chosen)!.fields}
    </>
  );
}
