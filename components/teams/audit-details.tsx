import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { ALERT_KINDS, type AlertKind } from '@/lib/alerts/alert';
import type { AuditEntry } from '@/lib/tenancy/audit-log';
import { BEFORE } from '@/lib/tenancy/changes';
import { useAmount } from '../ui/format';

type Value = string | number;

/** Details that hold what users typed, which is never translated. */
const TEXTS = /^(name|reason|keys|channels|member|host|eventTypes|orderingKey|\w+Path)$/;

function useValueText(): (name: string, value: Value) => string {
  const t = useTranslations();
  const format = useFormatter();
  const size = useAmount('bytes');
  const duration = useAmount('milliseconds', 'long');

  /** Names the shorter side: the kinds that are on, or those that are off. */
  function kindsText(chosen: string[]): string {
    const [on, off] = [true, false].map((isOn) => ALERT_KINDS.filter((kind) => chosen.includes(kind) === isOn));
    const list = (kinds: AlertKind[]): string => format.list(kinds.map((kind) => `“${t(`alerts.kind.${kind}`)}”`));
    if (off!.length === 0) return t('audit.all');
    return on!.length <= off!.length ? list(on!) : t('audit.allBut', { kinds: list(off!) });
  }

  return (name, value) => {
    if (value === '') return t('audit.none');
    if (typeof value === 'number') {
      if (name.endsWith('Bytes')) return size(value);
      return name.endsWith('Seconds') ? duration(value * 1000) : format.number(value);
    }
    if (name === 'kinds') return kindsText(value.split(','));
    const word = (name === 'role' ? `teams.role.${value}.name` : `audit.value.${value}`) as 'audit.value.default';
    return !TEXTS.test(name) && /^\w+$/.test(value) && t.has(word) ? t(word) : value;
  };
}

/** A changed value is shown with what it was. */
export function AuditDetails({ details }: Pick<AuditEntry, 'details'>): ReactNode {
  const t = useTranslations();
  const labelOf = (name: string): string => {
    const key = ([`audit.detail.${name}`, `fields.label.${name}`] as 'fields.label.name'[]).find((key) => t.has(key));
    return key ? t(key) : name;
  };
  const textOf = useValueText();
  const parts = Object.entries(details).flatMap(([name, value]) => {
    if (name.endsWith(BEFORE)) return [];
    const values = [details[name + BEFORE] ?? [], value].flat();
    return `${labelOf(name)}: ${values.map((one) => textOf(name, one)).join(' → ')}`;
  });
  return parts.length > 0 && <span className="block text-xs wrap-anywhere text-muted">{parts.join(' · ')}</span>;
}
