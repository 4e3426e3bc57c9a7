import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { ExposedSecrets } from '@/components/accounts/exposed-secrets';
import { Page, titleOf } from '@/components/shell/page';
import { BelongingsList } from '@/components/teams/belongings-list';
import { InviteCard, OpenInvitations } from '@/components/teams/invitations';
import { RoleField, RoleLegend } from '@/components/teams/role-field';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/form-dialog';
import { Time } from '@/components/ui/format';
import { PageLinks, pageOf } from '@/components/ui/page-links';
import { Table } from '@/components/ui/table';
import { changeRoleAction, removeMemberAction } from '@/lib/entry/actions/teams';
import { readQuery, type QueryProps } from '@/lib/entry/dashboard/query';
import { currentViewer } from '@/lib/entry/session/current-viewer';
import { belongingsOf } from '@/lib/tenancy/belongings';
import { MOST_MEMBERS } from '@/lib/tenancy/invite';
import { listMembers } from '@/lib/tenancy/members';

export const generateMetadata = titleOf('members');

export default async function MembersPage(props: QueryProps): Promise<ReactNode> {
  const [t, { tenant, userId }] = await Promise.all([getTranslations(), currentViewer()]);
  const { data: members } = await listMembers(tenant, { limit: MOST_MEMBERS });
  members.sort((a, b) => a.email.localeCompare(b.email));
  const { rows, place } = pageOf(members, (await readQuery(props, 'page')).page);
  const isOwner = tenant.role === 'owner';
  const belongings = isOwner ? await belongingsOf(tenant) : {};
  return (
    <Page section="members" description={t(`teams.members.${isOwner ? 'description' : 'askOwner'}`)}>
      <ExposedSecrets tenant={tenant} />
      <Card flush>
        <Table
          rows={rows}
          columns={[
            {
              header: t('fields.label.email'),
              cell: ({ id, email }) => (
                <span className="wrap-anywhere">
                  <span className="font-medium">{email}</span>
                  {id === userId && <span className="text-muted"> ({t('teams.members.you')})</span>}
                </span>
              ),
            },
            {
              header: t('fields.label.role'),
              width: 'w-32',
              cell: ({ role }) => <Badge>{t(`teams.role.${role}.name`)}</Badge>,
            },
            {
              header: t('teams.members.joined'),
              width: 'w-48',
              cell: ({ joinedAt }) => <Time date={joinedAt} className="text-muted" />,
            },
            isOwner && {
              header: t('logs.column.actions'),
              width: 'w-60',
              isActions: true,
              cell: ({ id, email, role }) => (
                <div className="flex justify-end gap-2">
                  <FormDialog
                    label={t('teams.members.changeRole')}
                    description={t('teams.members.changeRoleText', { email })}
                    action={changeRoleAction}
                    stored={{ role }}
                    id={id}
                  >
                    <RoleField role={role} />
                    <RoleLegend />
                  </FormDialog>
                  {id !== userId && (
                    <FormDialog
                      isDestructive
                      label={t('teams.members.remove')}
                      description={t('teams.members.removeText', { email })}
                      action={removeMemberAction}
                      id={id}
                    >
                      <BelongingsList belongings={belongings[id]} />
                    </FormDialog>
                  )}
                </div>
              ),
            },
          ]}
        />
      </Card>
      <PageLinks path="/members" {...place} />
      {isOwner && <InviteCard />}
      <OpenInvitations />
    </Page>
  );
}
