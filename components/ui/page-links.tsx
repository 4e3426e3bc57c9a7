import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { withQuery, type Query } from '@/lib/entry/dashboard/query';
import { ButtonLink } from './button';

const PAGE_ROWS = 50;

type Place = { page: number; pages: number };

/** For a list that is read whole but is too long to show. `wanted` comes from the address. */
export function pageOf<Row>(all: Row[], wanted: string | undefined): { rows: Row[]; place: Place } {
  const pages = Math.ceil(all.length / PAGE_ROWS);
  const page = Math.max(1, Math.min(pages, Math.floor(Number(wanted)) || 1));
  return { rows: all.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS), place: { page, pages } };
}

export function PageLinks({ path, query, page, pages }: Place & { path: string; query?: Query }): ReactNode {
  const t = useTranslations('logs.numbered');
  if (pages < 2) return null;
  const link = (to: number, label: string): ReactNode => (
    <ButtonLink size="sm" href={withQuery(path, { ...query, page: String(to) })}>
      {label}
    </ButtonLink>
  );
  return (
    <div className="flex items-center justify-end gap-2">
      <span className="mr-auto text-muted">{t('page', { page, pages })}</span>
      {page > 1 && link(page - 1, t('previous'))}
      {page < pages && link(page + 1, t('next'))}
    </div>
  );
}
