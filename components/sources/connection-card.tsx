import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { replaceRelayUrlAction, revealSourceSecretAction, rotateSourceSecretAction } from '@/lib/actions/sources';
import type { Source } from '@/lib/sources/source';
import { OverlapNote, RotateDialog } from '../secrets/rotation';
import { Card } from '../ui/card';
import { CopyField, SecretField } from '../ui/copy';
import { TextField } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';
import { LocalUrlNotice } from './local-url-notice';
import { OwnSecretDialog } from './own-secret-dialog';

export function ConnectionCard({ source: { id, url, previousSecretExpiresAt } }: { source: Source }): ReactNode {
  const t = useTranslations();
  return (
    <Card title={t('sources.connection')} description={t('sources.paste')}>
      <CopyField label={t('sources.relayUrl')} value={url} />
      <SecretField label={t('fields.label.secret')} id={id} reveal={revealSourceSecretAction} />
      <OverlapNote until={previousSecretExpiresAt} />
      <div className="flex flex-wrap gap-2">
        <OwnSecretDialog id={id} />
        <RotateDialog id={id} action={rotateSourceSecretAction} description={t('sources.rotateText')}>
          <TextField
            name="secret"
            label={t('sources.newSecret')}
            hint={t('sources.secretHint')}
            optional
            className="font-mono"
          />
        </RotateDialog>
        <FormDialog
          label={t('sources.replaceUrl.label')}
          description={t('sources.replaceUrl.text')}
          action={replaceRelayUrlAction}
          id={id}
        />
      </div>
      {url && <LocalUrlNotice url={url} />}
    </Card>
  );
}
