import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { ALERT_KINDS, type AlertKind } from '@/lib/alerts/alert';
import { CheckboxesField } from '../ui/field';

export function KindsField({ chosen = [...ALERT_KINDS] }: { chosen?: AlertKind[] }): ReactNode {
  const t = useTranslations('alerts');
  const options = ALERT_KINDS.map((value) => ({ value, label: t(`kind.${value}`) }));
  return <CheckboxesField name="kinds" label={t('tellWhen')} options={options} defaultValue={chosen} />;
}
