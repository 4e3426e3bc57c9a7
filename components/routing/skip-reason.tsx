import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Skip } from '@/lib/endpoints/filter';
import { takesValue } from '@/lib/endpoints/operators';

/** Why a rule passed an event over, in plain words. */
export function SkipReason({ skip, type }: { skip: Skip; type: string | null }): ReactNode {
  const t = useTranslations('routing');
  const code = (text: ReactNode): ReactNode => <code className="text-code text-ink">{text}</code>;
  if (skip.reason === 'type') return type === null ? t('skip.noType') : t.rich('skip.type', { type, code });
  const { path, operator, value } = skip.condition;
  const rule = [path, t(`operator.${operator}`), ...(takesValue(operator) ? [value] : [])].join(' ');
  return t.rich('skip.condition', { rule, code });
}
