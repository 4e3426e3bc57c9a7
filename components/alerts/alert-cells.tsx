import { useTranslations } from 'next-intl';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { textValuesOf, type Alert } from '@/lib/alerts/alert';
import { subjectOf, viewOf } from '@/lib/alerts/alert-view';
import { currentConcerns } from '@/lib/entry/dashboard/workspace';
import { Badge } from '../ui/badge';
import { countMark } from '../ui/count-link';
import { RowLink } from '../ui/table';

export function AlertLink({ alert }: { alert: Alert }): ReactNode {
  const t = useTranslations('alerts.title');
  const titleFor = (count: number): string => t(alert.kind, { ...textValuesOf(alert), count });
  const countsRows = typeof subjectOf(alert) !== 'string' && titleFor(1) !== titleFor(2);
  return <RowLink href={viewOf(alert)} title={titleFor(alert.count)} {...(countsRows && countMark(alert.count))} />;
}

/** An incident ends after a quiet hour, but what it left undelivered needs attention until someone deals with it. */
export async function AlertState({ alert, among }: { alert: Alert; among: Alert[] }): Promise<ReactNode> {
  const t = await getTranslations();
  if (!alert.resolvedAt) return <Badge tone="warning">{t('alerts.recent.ongoing')}</Badge>;
  const isSame = ({ kind, subjectId }: { kind: string; subjectId: string }): boolean =>
    kind === alert.kind && subjectId === alert.subjectId;
  const isLeft = among.find(isSame) === alert && (await currentConcerns()).some(isSame);
  return (
    <Badge tone={isLeft ? 'warning' : 'neutral'}>{t(isLeft ? 'overview.needsAttention' : 'alerts.recent.over')}</Badge>
  );
}
