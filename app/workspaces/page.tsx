import type { Metadata } from 'next';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { EntryPage, linkTo } from '@/components/accounts/entry-page';
import { RemovalNotices } from '@/components/teams/removal-notices';
import { SignedInAs } from '@/components/teams/signed-in-as';
import { WorkspaceList } from '@/components/teams/workspace-list';
import { Card } from '@/components/ui/card';
import { TextField } from '@/components/ui/field';
import { Form, Submit } from '@/components/ui/form';
import { createWorkspaceAction } from '@/lib/entry/actions/teams';
import { currentMemberships, currentUser } from '@/lib/entry/session/current-viewer';
import { translateError } from '@/lib/i18n/translate-error';
import { obstacleToWorkspace } from '@/lib/workspaces/create-workspace';

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('teams.workspaces'))('title') };
}

export default async function WorkspacesPage(): Promise<ReactNode> {
  const [t, user, { length }] = await Promise.all([getTranslations(), currentUser(), currentMemberships()]);
  const obstacle = await obstacleToWorkspace(user);
  return (
    <EntryPage
      title={t('teams.workspaces.title')}
      lead={t(`teams.workspaces.${length > 0 ? 'lead' : 'none'}`)}
      footer={t.rich('shell.toAccount', linkTo('/account'))}
    >
      <RemovalNotices />
      {length > 0 && <WorkspaceList />}
      <Card title={t('teams.workspaces.new')} description={obstacle && (await translateError(obstacle))}>
        {!obstacle && (
          <Form action={createWorkspaceAction} className="grid gap-4">
            <TextField name="name" label={t('fields.label.name')} />
            <Submit>{t('teams.workspaces.create')}</Submit>
          </Form>
        )}
      </Card>
      <SignedInAs email={user.email} />
    </EntryPage>
  );
}
