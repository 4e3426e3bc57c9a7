import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { recheckRejectionsAction } from '@/lib/entry/actions/rejections';
import { IfAllowed } from '../ui/access';
import { ButtonLink } from '../ui/button';
import { ActionButton } from '../ui/form';

export function CorrectSecretLink({ sourceId }: { sourceId: string }): ReactNode {
  const t = useTranslations('rejections');
  return (
    <IfAllowed>
      <ButtonLink href={`/sources/${sourceId}/connection`} size="sm">
        {t('notice.source')}
      </ButtonLink>
    </IfAllowed>
  );
}

/** Checks all of the source's rejections. `isOnItsPage`: the one on show may be gone afterwards. */
export function RecheckButton({ sourceId, isOnItsPage }: { sourceId: string; isOnItsPage?: boolean }): ReactNode {
  const t = useTranslations('rejections');
  const values = { id: sourceId, leave: isOnItsPage ? 'yes' : undefined };
  return (
    <ActionButton action={recheckRejectionsAction} values={values} variant="primary" size="sm">
      {t('checkAgain')}
    </ActionButton>
  );
}
