import { SearchX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { ButtonLink } from '../ui/button';
import { Empty } from '../ui/empty';

export function NotFound(): ReactNode {
  const t = useTranslations('shell.notFound');
  return (
    <Empty icon={SearchX} title={t('title')} text={t('text')}>
      <ButtonLink href="/">{t('home')}</ButtonLink>
    </Empty>
  );
}
