'use client';

import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { use, useId, type ComponentProps, type ReactNode } from 'react';
import { FormContext } from './form';

export type Option = { value: string; label: string };
type Labelled = { name: string; label: string; hint?: string; optional?: boolean };
type ControlProps = { id: string; name: string; 'aria-invalid': boolean; 'aria-describedby': string };

// 16px on a phone, where a smaller field makes the browser zoom in.
const CONTROL =
  'h-9 w-full min-w-0 rounded-lg border border-line-strong bg-surface px-3 text-base shadow-xs placeholder:text-muted/80 focus-visible:-outline-offset-1 aria-invalid:border-danger sm:text-sm';

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return (
    <input
      autoComplete="off"
      spellCheck={false}
      autoCapitalize="none"
      {...props}
      className={clsx(CONTROL, className)}
    />
  );
}

export function Select({ options, ...props }: ComponentProps<'select'> & { options: Option[] }): ReactNode {
  return (
    <span className="relative block">
      <select {...props} className={clsx(CONTROL, 'appearance-none truncate pr-9')}>
        {options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-2.5 right-3 text-muted" />
    </span>
  );
}

function useError(name: string): string | undefined {
  const { field, error } = use(FormContext);
  return field === name ? error : undefined;
}

/** What someone else has saved in this field meanwhile, in the words of its options. A secret is only said to differ. */
function useConflict(name: string, options?: Option[]): string | undefined {
  const t = useTranslations('ui.conflict');
  const { conflicts } = use(FormContext);
  if (!conflicts || !(name in conflicts)) return undefined;
  const items = [conflicts[name] ?? ''].flat();
  if (items.some((item) => typeof item === 'object' || typeof item === 'boolean')) return t('changed');
  const labelOf = (item: string): string => options?.find(({ value }) => value === item)?.label ?? item;
  const value = items.map(String).map(labelOf).join(', ');
  return value ? t('changedTo', { value }) : t('emptied');
}

type HelpProps = { id: string; name: string; hint?: string; options?: Option[] };

function Help({ id, name, hint, options }: HelpProps): ReactNode {
  const error = useError(name);
  const conflict = useConflict(name, options);
  if (!error && !conflict && !hint) return null;
  const colour = error ? 'text-danger' : conflict ? 'font-medium text-warning' : 'text-muted';
  return (
    <p key={error} id={id} role={error && 'alert'} className={clsx('scroll-my-24 text-code wrap-anywhere', colour)}>
      {error ?? conflict ?? hint}
    </p>
  );
}

function Field({
  name,
  label,
  hint,
  optional,
  options,
  control,
}: Labelled & { options?: Option[]; control: (props: ControlProps) => ReactNode }): ReactNode {
  const t = useTranslations('ui');
  const id = useId();
  const error = useError(name);
  return (
    <div className="grid content-start gap-1.5">
      <div className="flex items-baseline justify-between gap-2">
        <label htmlFor={id} className="min-w-0 font-medium">
          {label}
        </label>
        {optional && <span className="text-xs text-muted">{t('optional')}</span>}
      </div>
      {control({ id, name, 'aria-invalid': Boolean(error), 'aria-describedby': `${id}-help` })}
      <Help id={`${id}-help`} {...{ name, hint, options }} />
    </div>
  );
}

export function TextField({ name, label, hint, optional, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  return (
    <Field
      {...{ name, label, hint, optional }}
      control={(props) => <Input required={!optional} {...input} {...props} />}
    />
  );
}

export function SelectField({
  options,
  defaultValue,
  onChange,
  ...field
}: Labelled & { options: Option[]; defaultValue: string } & Pick<ComponentProps<'select'>, 'onChange'>): ReactNode {
  return (
    <Field
      {...field}
      options={options}
      control={(props) => <Select {...{ options, defaultValue, onChange }} {...props} />}
    />
  );
}

export function CheckboxesField({
  name,
  label,
  hint,
  options,
  defaultValue,
}: Labelled & { options: Option[]; defaultValue: string[] }): ReactNode {
  const id = useId();
  return (
    <fieldset aria-describedby={id} className="grid min-w-0 gap-1.5">
      <legend className="mb-1.5 font-medium">{label}</legend>
      <div className="flex flex-wrap gap-2">
        {options.map(({ value, label }) => (
          <label
            key={value}
            className="flex h-9 max-w-full cursor-pointer items-center gap-2 rounded-lg border border-line-strong px-3 has-checked:bg-raised"
          >
            <input
              type="checkbox"
              name={name}
              value={value}
              defaultChecked={defaultValue.includes(value)}
              className="size-4 shrink-0 accent-ink"
            />
            <span className="truncate">{label}</span>
          </label>
        ))}
      </div>
      <Help {...{ id, name, hint, options }} />
    </fieldset>
  );
}
