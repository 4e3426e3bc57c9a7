'use client';

import { Terminal } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { eventAsCurlAction } from '@/lib/actions/events';
import { Button } from '../ui/button';
import { copyText } from '../ui/copy';
import { toast } from '../ui/toast';

/** With `endpointId` the command is signed now for that endpoint. Otherwise it is the request as it arrived. */
export function CurlButton({ id, endpointId = '' }: { id: string; endpointId?: string }): ReactNode {
  const t = useTranslations();

  async function copy(): Promise<void> {
    const form = new FormData();
    form.set('id', id);
    form.set('endpointId', endpointId);
    const answer = eventAsCurlAction(form).catch(() => ({ curl: undefined, error: t('ui.unreachable') }));
    const isCopied = await copyText(
      answer.then(({ curl, error }) => curl?.command ?? Promise.reject(new Error(error))),
    );
    const { curl, error } = await answer;
    if (!curl || !isCopied) return toast({ text: error ?? t('body.curl.failed'), isError: true });
    const copied = t(endpointId ? 'body.curl.signed' : 'body.curl.asReceived');
    toast({ text: curl.bodyFile ? `${copied} ${t('body.curl.needsFile', { file: curl.bodyFile })}` : copied });
  }

  return (
    <Button size="sm" onClick={copy}>
      <Terminal />
      {t('body.curl.label')}
    </Button>
  );
}
