'use client';

import { useRouter } from 'next/navigation';
import { startTransition, useOptimistic, type ReactNode } from 'react';
import { withQuery, type Query } from '@/lib/dashboard/query';
import { Input, Select, type Option } from '../ui/field';

/** A choice among `options`, of which `label` is the one that filters nothing; without options, a search box. */
export type Filter = { name: string; title: string; label: string; options?: Option[] };

/** Filters live in the address. Changing one goes back to the newest page. */
export function Filters({ path, query, filters }: { path: string; query: Query; filters: Filter[] }): ReactNode {
  const router = useRouter();
  const [shown, show] = useOptimistic(query);

  function apply(form: HTMLFormElement): void {
    const chosen = Object.fromEntries(new FormData(form)) as Query;
    startTransition(() => {
      show(chosen);
      router.push(withQuery(path, chosen), { scroll: false });
    });
  }

  return (
    <form
      role="search"
      className="flex flex-wrap gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        apply(event.currentTarget);
      }}
    >
      {filters.map(({ name, title, label, options }) =>
        options ? (
          <div key={name} className="min-w-0 flex-1 basis-40 sm:max-w-56">
            <Select
              name={name}
              aria-label={title}
              value={shown[name] ?? ''}
              options={[{ value: '', label }, ...options]}
              onChange={({ target }) => apply(target.form!)}
            />
          </div>
        ) : (
          <div key={`${name}=${query[name]}`} className="flex-2 basis-64">
            <Input type="search" name={name} aria-label={title} placeholder={label} defaultValue={query[name]} />
          </div>
        ),
      )}
    </form>
  );
}
