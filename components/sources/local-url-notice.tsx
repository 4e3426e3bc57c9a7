import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { isLoopbackUrl, settings } from '@/lib/platform/settings';
import { Notice } from '../ui/notice';

export function LocalUrlNotice({ url }: { url: string }): ReactNode {
  const t = useTranslations('sources.local');
  if (!isLoopbackUrl(url)) return null;
  return (
    <Notice title={t('title')}>
      {t.rich('text', {
        port: String(settings().PORT),
        code: (text) => <code className="text-code text-ink">{text}</code>,
      })}
    </Notice>
  );
}
