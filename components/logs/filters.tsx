'use client';

import { Search, SlidersHorizontal } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { useOptimistic, useState, useTransition, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { isNarrowed, withQuery, type Query } from '@/lib/entry/dashboard/query';
import { Button, ButtonLink } from '../ui/button';
import { Select, type Option } from '../ui/field';
import { TextFilter, TimeFilter, typedValues } from './typed-filters';

/** A choice among `options`, of which `label` is the one that filters nothing; without options, a field with that hint. */
export type Filter = {
  name: string;
  title: string;
  label: string;
  options?: Option[];
  isTime?: boolean;
  /** Behind "More filters". */
  isExtra?: boolean;
};

function Control({
  filter: { name, title, label, options, isTime },
  value,
}: {
  filter: Filter;
  value?: string;
}): ReactNode {
  const shared = { name, 'aria-label': title };
  if (options) {
    const chosen = options.find((option) => option.value.toLowerCase() === value?.toLowerCase());
    // What is not on offer, such as a deleted source, still filters, and must outlast a change to another filter.
    const unlisted = value && !chosen ? [{ value, label: value }] : [];
    return (
      <Select
        {...shared}
        value={chosen?.value ?? value ?? ''}
        options={[{ value: '', label }, ...options, ...unlisted]}
        onChange={({ target }) => target.form!.requestSubmit()}
      />
    );
  }
  return isTime ? <TimeFilter {...shared} value={value} /> : <TextFilter {...shared} hint={label} value={value} />;
}

/** Filters live in the address. Changing one goes back to the newest page. */
export function Filters({ path, query, filters }: { path: string; query: Query; filters: Filter[] }): ReactNode {
  const t = useTranslations('ui.log');
  const router = useRouter();
  const [shown, show] = useOptimistic(query);
  const [isPending, startTransition] = useTransition();
  const extras = filters.filter(({ isExtra }) => isExtra);
  const extraCount = extras.filter(({ name }) => query[name]).length;
  const [isOpen, setOpen] = useState(extraCount > 0);

  function apply(form: HTMLFormElement): void {
    if (!form.checkValidity()) {
      // The field says what is wrong, so it must be in view.
      flushSync(() => setOpen(true));
      return form.querySelector<HTMLElement>(':invalid')?.focus();
    }
    const chosen = { ...(Object.fromEntries(new FormData(form)) as Query), ...typedValues(form, query) };
    startTransition(() => {
      show(chosen);
      router.push(withQuery(path, chosen), { scroll: false });
    });
  }

  const control = (filter: Filter): ReactNode => (
    <Control filter={filter} value={(filter.options ? shown : query)[filter.name]} />
  );
  return (
    <form
      role="search"
      aria-busy={isPending}
      className="grid grid-cols-1 gap-2 aria-busy:opacity-70"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        apply(event.currentTarget);
      }}
    >
      <div className="flex flex-wrap gap-2">
        {filters.map(
          (filter) =>
            !filter.isExtra && (
              <div
                key={filter.name}
                className={filter.options ? 'min-w-0 flex-1 basis-48 sm:max-w-56 sm:basis-40' : 'flex-3 basis-64'}
              >
                {control(filter)}
              </div>
            ),
        )}
        {extras.length > 0 && (
          <Button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <SlidersHorizontal />
            {t('more', { count: extraCount })}
          </Button>
        )}
      </div>
      {extras.length > 0 && (
        <div
          hidden={!isOpen}
          className="grid grid-cols-1 items-start gap-3 rounded-xl border bg-surface p-3 sm:grid-cols-2 xl:grid-cols-4"
        >
          {extras.map((filter) => (
            <label key={filter.name} className="grid grid-cols-1 gap-1">
              <span className="text-xs text-muted">{filter.title}</span>
              {control(filter)}
            </label>
          ))}
          <div className="flex flex-wrap justify-end gap-2 self-end sm:-col-end-1">
            {isNarrowed(query) && (
              <ButtonLink href={path} variant="ghost">
                {t('clear')}
              </ButtonLink>
            )}
            <Button type="submit" variant="primary">
              <Search />
              {t('apply')}
            </Button>
          </div>
        </div>
      )}
    </form>
  );
}
