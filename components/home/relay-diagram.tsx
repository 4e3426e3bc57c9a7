import { ChevronsRight, ShoppingBag } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { StatusBadge } from '../logs/status-badge';

const BOX = 'flex items-center gap-2 rounded-xl px-4 py-3 font-medium shadow-xs';
const WIRE = 'h-6 border-dashed border-line-strong max-md:border-l md:h-0 md:flex-1 md:border-t';
const EXAMPLES = [
  ['warehouse', 'succeeded'],
  ['invoicing', 'succeeded'],
  ['mail', 'retrying'],
] as const;

export function RelayDiagram(): ReactNode {
  const t = useTranslations('home.diagram');
  return (
    <div
      role="img"
      aria-label={t('label')}
      className="my-12 flex flex-col items-center rounded-2xl border bg-surface p-6 md:flex-row md:px-12 md:py-10"
    >
      <div className={`${BOX} border bg-canvas`}>
        <ShoppingBag />
        OmniBuy
      </div>
      <div className={WIRE} />
      <div className={`${BOX} bg-ink text-surface`}>
        <ChevronsRight />
        Relevo
      </div>
      <div className={WIRE} />
      <div className="w-72 max-w-full divide-y rounded-xl border bg-canvas shadow-xs">
        {EXAMPLES.map(([name, status]) => (
          <div key={name} className="flex items-center justify-between gap-4 px-4 py-3 font-medium">
            {t(name)}
            <StatusBadge status={status} />
          </div>
        ))}
      </div>
    </div>
  );
}
