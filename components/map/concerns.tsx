import { getFormatter, getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { CONCERNS, type ConcernKind } from '@/lib/alerts/concerns';
import { toneOf } from '@/lib/entry/dashboard/map-rows';
import { currentFigure } from '@/lib/entry/dashboard/workspace';
import { Badge } from '../ui/badge';
import { CountLink } from '../ui/count-link';

/** These tell a state. Their rows are all that the endpoint has still to receive, which a bare number would not say. */
const STATES: ConcernKind[] = ['endpoint_failing', 'endpoint_paused', 'deliveries_late'];

async function Concern({ kind, id }: { kind: ConcernKind; id: string }): Promise<ReactNode> {
  const [t, format] = await Promise.all([getTranslations('map.concern'), getFormatter()]);
  const view = CONCERNS[kind](id);
  if (typeof view === 'string' || STATES.includes(kind)) return <Badge tone="warning">{t(kind)}</Badge>;
  const figure = await currentFigure(view);
  return (
    <CountLink {...figure} className="flex max-w-full rounded-md py-px hover:opacity-80">
      <Badge tone={toneOf([kind])}>
        {t(kind)}: {format.number(figure.count)}
      </Badge>
    </CountLink>
  );
}

/** What needs attention at a source or an endpoint. */
export function Concerns({ id, concerns }: { id: string; concerns: ConcernKind[] }): ReactNode {
  if (concerns.length === 0) return null;
  return (
    <span className="flex flex-wrap items-center gap-1">
      {concerns.map((kind) => (
        <Concern key={kind} kind={kind} id={id} />
      ))}
    </span>
  );
}
