import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';

/** A button without its handler is at an end. It is not `disabled`, which would drop the keyboard's focus. */
export function Pager({
  onPrevious,
  onNext,
  children,
}: {
  onPrevious?: () => void;
  onNext?: () => void;
  children: ReactNode;
}): ReactNode {
  const t = useTranslations('body');
  if (!onPrevious && !onNext) return null;
  return (
    <div className="flex items-center justify-end gap-3 border-t px-4 py-2 text-muted sm:px-5">
      <Button size="icon" aria-label={t('previous')} aria-disabled={!onPrevious} onClick={onPrevious}>
        <ChevronLeft />
      </Button>
      {children}
      <Button size="icon" aria-label={t('next')} aria-disabled={!onNext} onClick={onNext}>
        <ChevronRight />
      </Button>
    </div>
  );
}
