import { LoaderCircle, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { startTransition, useEffect, useState, type ReactNode } from 'react';
import { Button, ButtonLink } from '../ui/button';
import { useAction } from '../ui/use-action';
import type { LiveRow } from './live-rows';
import { summarizeRowAction } from './summarize-row';

/** A key that is held down passes rows faster than this, and they are not fetched. */
const SETTLE_MS = 60;

export function SidePanel({
  row: { id, eventId, name },
  version,
  close,
}: {
  row: LiveRow;
  /** Changes with each refresh of the log. A row alone does not tell, since an event's has none of its attempts. */
  version: unknown;
  close: () => void;
}): ReactNode {
  const t = useTranslations('ui');
  const summarize = useAction(summarizeRowAction);
  const [loaded, setLoaded] = useState<{ id: string; summary: ReactNode }>();
  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(async () => {
      const { summary, error } = await summarize({ id });
      // As a transition, or a part that is still on its way would bring the loading screen back.
      if (isWanted) startTransition(() => setLoaded({ id, summary: summary ?? <p role="alert">{error}</p> }));
    }, SETTLE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [id, version, summarize]);

  return (
    <section
      aria-label={t('log.panel')}
      className="fixed inset-y-0 right-0 z-35 flex w-full flex-col border-l bg-surface shadow-2xl sm:w-md"
    >
      <div className="flex items-center gap-2 border-b py-3 pr-3 pl-5">
        <h2 className="min-w-0 flex-1 truncate font-mono text-code font-semibold">{name}</h2>
        <ButtonLink href={`/events/${eventId}`} size="sm">
          {t('log.openEvent')}
        </ButtonLink>
        <Button variant="ghost" size="icon" aria-label={t('close')} onClick={close}>
          <X />
        </Button>
      </div>
      <div
        tabIndex={0}
        aria-busy={loaded?.id !== id}
        className="grid flex-1 grid-cols-1 content-start gap-5 overflow-y-auto p-5 focus-visible:-outline-offset-2"
      >
        {loaded?.id === id ? loaded.summary : <LoaderCircle className="mx-auto motion-safe:animate-spin" />}
      </div>
      <p className="border-t px-5 py-2.5 text-xs text-muted max-sm:hidden">{t('log.panelKeys')}</p>
    </section>
  );
}
