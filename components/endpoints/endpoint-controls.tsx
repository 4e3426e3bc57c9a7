import { Play, Send } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { resumeEndpointAction, sendTestEventAction } from '@/lib/entry/actions/endpoints';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { IfAllowed } from '../ui/access';
import { ButtonLink } from '../ui/button';
import { ActionButton } from '../ui/form';
import { Time } from '../ui/format';
import { Notice } from '../ui/notice';

export function TestEventButton({ id }: { id: string }): ReactNode {
  const t = useTranslations('endpoints');
  return (
    <ActionButton action={sendTestEventAction} values={{ id }} variant="primary" icon={<Send />}>
      {t('sendTest')}
    </ActionButton>
  );
}

export function ResumeButton({ id, variant }: { id: string; variant?: 'primary' }): ReactNode {
  const t = useTranslations('endpoints');
  return (
    <ActionButton action={resumeEndpointAction} values={{ id }} variant={variant} size="sm" icon={<Play />}>
      {t('resume')}
    </ActionButton>
  );
}

export function PausedNotice({
  endpoint: { id, name, url, pausedAt, pauseReason },
}: {
  endpoint: Endpoint;
}): ReactNode {
  const t = useTranslations('endpoints');
  if (!pausedAt || pauseReason === 'suspended') return null;
  return (
    <Notice
      tone={pauseReason === 'failing' ? 'danger' : 'warning'}
      title={t('paused.title', { name: name ?? url })}
      actions={<ResumeButton id={id} />}
    >
      {t.rich(`paused.${pauseReason ?? 'user'}`, { time: () => <Time date={pausedAt} show="both" /> })}{' '}
      {t('paused.text')}
    </Notice>
  );
}

export function NoSourceNotice({ endpoint, isAboveChoice }: { endpoint: Endpoint; isAboveChoice: boolean }): ReactNode {
  const t = useTranslations('endpoints.noSource');
  if (endpoint.sourceIds.length > 0) return null;
  const choose = (
    <IfAllowed>
      <ButtonLink href={`/endpoints/${endpoint.id}/routing`} size="sm">
        {t('choose')}
      </ButtonLink>
    </IfAllowed>
  );
  return (
    <Notice tone="warning" title={t('title')} actions={!isAboveChoice && choose}>
      {t('text')}
    </Notice>
  );
}

export function FailingNotice({ endpoint: { failingSince } }: { endpoint: Endpoint }): ReactNode {
  const t = useTranslations('endpoints.failing');
  return (
    failingSince && (
      <Notice tone="warning" title={t('title')}>
        {t.rich('text', { time: () => <Time date={failingSince} show="both" /> })}
      </Notice>
    )
  );
}
