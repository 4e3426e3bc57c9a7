import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';

// Only lists stream behind this. A page about one thing waits, so that it can still answer 404.
export default function Loading(): ReactNode {
  const t = useTranslations('shell');
  return (
    <div aria-busy className="grid gap-5 motion-safe:animate-pulse">
      <span className="sr-only">{t('loading')}</span>
      <div className="h-8 w-44 rounded-lg bg-line" />
      <div className="h-4 w-2/3 max-w-md rounded bg-line" />
      <Card>
        {Array.from({ length: 6 }, (_, row) => (
          <div key={row} className="h-9 rounded-lg bg-raised" />
        ))}
      </Card>
    </div>
  );
}
