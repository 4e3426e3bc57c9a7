import { ChevronLeft } from 'lucide-react';
import type { Metadata } from 'next';
import { useTranslations } from 'next-intl';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { HeldBanner } from '../events/held-banner';
import { Link } from '../ui/link';
import type { Section } from './navigation';
import { WorkspaceState } from './workspace-state';

type PageProps = {
  section: Section;
  /** For a page below its section, which it then links back to. */
  title?: string;
  badge?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
};

/** A page's `generateMetadata`. */
export function titleOf(section: Section): () => Promise<Metadata> {
  return async () => ({ title: (await getTranslations('shell'))(`sections.${section}`) });
}

/** The frame of every page. The banner is here because a layout is not rendered again on navigation. */
export function Page({ section, title, badge, description, actions, children }: PageProps): ReactNode {
  const sectionName = useTranslations('shell')(`sections.${section}`);
  return (
    <>
      <WorkspaceState />
      <HeldBanner isOnList={section === 'held'} />
      <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-72">
          {title && (
            <Link
              href={`/${section}`}
              className="mb-2 -ml-1 inline-flex items-center gap-0.5 rounded text-muted hover:text-ink"
            >
              <ChevronLeft />
              {sectionName}
            </Link>
          )}
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <h1 className="min-w-0 text-2xl font-semibold tracking-tight wrap-anywhere">{title ?? sectionName}</h1>
            {badge}
          </div>
          {description && <p className="mt-1 max-w-2xl wrap-anywhere text-muted">{description}</p>}
        </div>
        {actions && <div className="flex max-w-full flex-wrap gap-2">{actions}</div>}
      </header>
      {children}
    </>
  );
}
