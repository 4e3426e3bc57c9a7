'use client';

import { CircleAlert } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Empty } from '@/components/ui/empty';

export default function ErrorPage(): ReactNode {
  const t = useTranslations('ui.error');
  return (
    <Empty icon={CircleAlert} title={t('title')} text={t('text')}>
      <Button onClick={() => location.reload()}>{t('retry')}</Button>
    </Empty>
  );
}
