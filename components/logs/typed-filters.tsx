// The filters that are typed in. Each keeps its element when the address changes, and so its focus.
import { useTranslations } from 'next-intl';
import { useEffect, useId, useRef, useState, type ReactNode, type RefObject } from 'react';
import type { Query } from '@/lib/entry/dashboard/query';
import { Input } from '../ui/field';

type FilterProps = { name: string; 'aria-label': string; value?: string };

/** A moment as a time field holds it: on the browser's clock, without a zone. */
function onLocalClock(moment: string): string {
  const date = new Date(moment);
  return date.getTime() ? new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19) : '';
}

/** Fills a field from the address, unless the address came from this field, in which the user may have typed on. */
function useFilled(value: string, textOf: (value: string) => string): RefObject<HTMLInputElement | null> {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const input = field.current!;
    if (input.dataset.applied === value) return;
    // What was typed before the page came alive stays.
    if (input.dataset.applied !== undefined || !input.value) input.value = textOf(value);
    Object.assign(input.dataset, { applied: value, filled: input.value });
  }, [value, textOf]);
  return field;
}

/** What the typed filters of a form hold, as it goes into the address. */
export function typedValues(form: HTMLFormElement, query: Query): Query {
  const values: Query = {};
  for (const { name, type, value, dataset } of form.querySelectorAll('input')) {
    // A time that was left alone keeps its moment, even in the hour that a clock change repeats.
    const asTime = (): string => (value === dataset.filled && query[name]) || new Date(value).toISOString();
    values[name] = type === 'datetime-local' && value ? asTime() : value.trim();
    Object.assign(dataset, { applied: values[name], filled: value });
  }
  return values;
}

export function TextFilter({ hint, value = '', ...shared }: FilterProps & { hint: string }): ReactNode {
  const field = useFilled(value, String);
  const [first] = useState(value);
  return (
    <Input
      {...shared}
      ref={field}
      type="search"
      placeholder={hint}
      defaultValue={first}
      onKeyDown={(event) => {
        const input = event.currentTarget;
        if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
        event.preventDefault();
        input.value = '';
        if (input.dataset.applied) input.form!.requestSubmit();
      }}
      // The field's own cross empties it without a key.
      onInput={({ currentTarget: input, nativeEvent }) => {
        if (!input.value && input.dataset.applied && !nativeEvent.inputType) input.form!.requestSubmit();
      }}
    />
  );
}

/** Only the browser knows its clock, so the field is filled there. */
export function TimeFilter({ value = '', ...shared }: FilterProps): ReactNode {
  const t = useTranslations('ui.log');
  const field = useFilled(value, onLocalClock);
  const errorId = useId();
  const [isInvalid, setInvalid] = useState(false);
  const check = ({ currentTarget }: { currentTarget: HTMLInputElement }): void =>
    setInvalid(!currentTarget.validity.valid);
  return (
    <>
      <Input
        {...shared}
        ref={field}
        type="datetime-local"
        step="any"
        max="9999-12-31T00:00"
        aria-invalid={isInvalid}
        aria-describedby={errorId}
        onInvalid={check}
        onChange={isInvalid ? check : undefined}
        onKeyUp={isInvalid ? check : undefined}
      />
      {isInvalid && (
        <span id={errorId} role="alert" className="text-code text-danger">
          {t('timeIncomplete')}
        </span>
      )}
    </>
  );
}
