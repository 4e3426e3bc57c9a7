'use client';

import { X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';

/** Sets a cookie, which lets the server leave the outcome out of every page. */
export function CloseOutcome({ cookie }: { cookie: string }): ReactNode {
  const t = useTranslations('ui');
  const router = useRouter();
  function close(): void {
    document.cookie = cookie;
    router.refresh();
  }
  return (
    <Button variant="ghost" size="icon" aria-label={t('closeOutcome')} onClick={close}>
      <X />
    </Button>
  );
}
