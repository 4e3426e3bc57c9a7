import clsx from 'clsx';
import { Check, LoaderCircle, Plus } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { choiceOf, type ProviderChoiceName } from '@/lib/entry/dashboard/provider-choices';
import { withQuery } from '@/lib/entry/dashboard/query';
import { allEndpoints, allSources, firstRun } from '@/lib/entry/dashboard/workspace';
import type { Source } from '@/lib/sources/source';
import { TestEventButton } from '../endpoints/endpoint-controls';
import { ConnectionFields } from '../sources/connection-fields';
import { LocalUrlNotice } from '../sources/local-url-notice';
import { OwnSecretDialog } from '../sources/own-secret-dialog';
import { useProviderWords } from '../sources/provider-words';
import { Badge } from '../ui/badge';
import { ButtonLink } from '../ui/button';
import { Card } from '../ui/card';
import { Refresh } from '../ui/refresh';

const STEPS = ['connect', 'endpoint', 'deliver'] as const;

function Step({
  name,
  isDone,
  choice = 'hmac',
  children,
}: {
  name: (typeof STEPS)[number];
  isDone: boolean;
  choice?: ProviderChoiceName;
  children: ReactNode;
}): ReactNode {
  const t = useTranslations('overview.checklist');
  const words = useProviderWords(choice);
  return (
    <li className="flex gap-3.5 p-4 sm:p-5">
      <span
        className={clsx(
          'flex size-6 shrink-0 items-center justify-center rounded-full border text-xs font-medium',
          isDone ? 'border-ink bg-ink text-surface' : 'border-line-strong',
        )}
      >
        {isDone ? <Check className="size-3.5" /> : STEPS.indexOf(name) + 1}
      </span>
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-4">
        <div>
          <h3 className="leading-6 font-medium">{t(`${name}.title`, words)}</h3>
          <p className="text-muted">{t(`${name}.${isDone ? 'done' : 'text'}`, words)}</p>
        </div>
        {!isDone && children}
      </div>
    </li>
  );
}

function Connect({ source }: { source: Source | undefined }): ReactNode {
  const t = useTranslations();
  if (!source) {
    return (
      <ButtonLink href="/sources/new" className="justify-self-start">
        {t('sources.add')}
      </ButtonLink>
    );
  }
  return (
    <>
      <ConnectionFields source={source} />
      <div className="flex flex-wrap items-center justify-between gap-3">
        <OwnSecretDialog source={source} />
        <p className="flex items-center gap-2 text-muted">
          <LoaderCircle className="motion-safe:animate-spin" />
          {t('overview.checklist.waiting')}
        </p>
      </div>
      <LocalUrlNotice source={source} />
    </>
  );
}

/** The first run. It ticks itself off, and goes when all is done. */
export async function Checklist(): Promise<ReactNode> {
  const [t, sources, endpoints, { sourceId, hasEvent, hasDelivered }] = await Promise.all([
    getTranslations(),
    allSources(),
    allEndpoints(),
    firstRun(),
  ]);
  if (hasEvent && hasDelivered) return null;
  const source = sources.find(({ id }) => id === sourceId);
  const endpoint = source && endpoints.find(({ sourceIds }) => sourceIds.includes(source.id));
  // One that listens to other sources only.
  const other = source && endpoints[0];
  const done = [hasEvent, endpoint, hasDelivered].filter(Boolean).length;
  return (
    <Card
      flush
      title={t('overview.checklist.title')}
      actions={<Badge>{t('overview.checklist.progress', { done, total: STEPS.length })}</Badge>}
    >
      <ol className="divide-y">
        <Step name="connect" isDone={hasEvent} choice={source && choiceOf(source)}>
          <Connect source={source} />
        </Step>
        <Step name="endpoint" isDone={Boolean(endpoint)}>
          {other && (
            <p className="wrap-anywhere">{t('overview.checklist.endpoint.unconnected', { source: source.name })}</p>
          )}
          <div className="flex flex-wrap gap-2">
            <ButtonLink href={withQuery('/endpoints/new', { sourceId: source?.id })} variant="primary">
              <Plus />
              {t('endpoints.add')}
            </ButtonLink>
            {other && (
              <ButtonLink href={endpoints.length === 1 ? `/endpoints/${other.id}/routing` : '/endpoints'}>
                {t('overview.checklist.endpoint.useExisting')}
              </ButtonLink>
            )}
          </div>
        </Step>
        <Step name="deliver" isDone={hasDelivered}>
          {endpoint && <TestEventButton id={endpoint.id} />}
        </Step>
      </ol>
      <Refresh seconds={2} />
    </Card>
  );
}
