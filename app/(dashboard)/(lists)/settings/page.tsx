import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { Page, titleOf } from '@/components/shell/page';
import { BelongingsList } from '@/components/teams/belongings-list';
import { Card } from '@/components/ui/card';
import { CopyField } from '@/components/ui/copy';
import { TextField } from '@/components/ui/field';
import { Form, Submit } from '@/components/ui/form';
import { FormDialog } from '@/components/ui/form-dialog';
import { deleteWorkspaceAction, leaveWorkspaceAction, renameWorkspaceAction } from '@/lib/entry/actions/teams';
import { currentViewer } from '@/lib/entry/session/current-viewer';
import { belongingsOf } from '@/lib/tenancy/belongings';

export const generateMetadata = titleOf('settings');

export default async function SettingsPage(): Promise<ReactNode> {
  const [t, { tenant, userId, workspaceName: name }] = await Promise.all([getTranslations(), currentViewer()]);
  const id = tenant.workspaceId;
  const belongings = (await belongingsOf(tenant, userId))[userId];
  const leave = { label: t('teams.settings.leave'), description: t('teams.settings.leaveText') };
  const remove = { label: t('teams.settings.delete'), description: t('teams.settings.deleteText') };
  return (
    <Page section="settings" description={t('teams.settings.description')}>
      <Card title={t('teams.settings.workspace')}>
        <Form action={renameWorkspaceAction} stored={{ name }} needs="owner" className="grid gap-4">
          <div className="grid gap-4 sm:grid-cols-2">
            <TextField name="name" label={t('fields.label.name')} defaultValue={name} />
            <CopyField label={t('teams.settings.id')} value={id} />
          </div>
          <Submit className="justify-self-start">{t('fields.save')}</Submit>
        </Form>
      </Card>
      <Card
        title={leave.label}
        description={leave.description}
        actions={
          <FormDialog {...leave} isDestructive needs="viewer" action={leaveWorkspaceAction} id={id}>
            <BelongingsList belongings={belongings} />
          </FormDialog>
        }
      />
      {tenant.role === 'owner' && (
        <Card
          title={remove.label}
          description={remove.description}
          actions={
            <FormDialog {...remove} isDestructive action={deleteWorkspaceAction} id={id}>
              <TextField name="name" label={t('teams.settings.typeName', { name })} />
            </FormDialog>
          }
        />
      )}
    </Page>
  );
}
