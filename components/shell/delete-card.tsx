import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Action } from '@/lib/entry/actions/action';
import { IfAllowed } from '../ui/access';
import { Card } from '../ui/card';
import { FormDialog } from '../ui/form-dialog';

export function DeleteCard({
  of,
  id,
  action,
  children,
}: {
  of: 'sources' | 'endpoints' | 'events';
  id: string;
  action: Action;
  /** What else goes with it, for the dialog. */
  children?: ReactNode;
}): ReactNode {
  const t = useTranslations(`${of}.delete`);
  const dialog = (
    <FormDialog isDestructive label={t('label')} description={`${t('text')} ${t('final')}`} action={action} id={id}>
      {children}
    </FormDialog>
  );
  return (
    <IfAllowed>
      <Card title={t('title')} description={t('text')} actions={dialog} />
    </IfAllowed>
  );
}
