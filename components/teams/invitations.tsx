import { getTranslations } from 'next-intl/server';
import { cache, type ReactNode } from 'react';
import { inviteAction, revokeInvitationAction } from '@/lib/entry/actions/teams';
import { currentTenant } from '@/lib/entry/session/current-viewer';
import { isMailConfigured } from '@/lib/platform/mail';
import { INVITATION_DAYS, listInvitations } from '@/lib/tenancy/invite';
import { isAboutToSend, SendingStatus } from '../alerts/sending-status';
import { Badge } from '../ui/badge';
import { Card } from '../ui/card';
import { TextField } from '../ui/field';
import { ActionButton, Submit } from '../ui/form';
import { Time } from '../ui/format';
import { Refresh } from '../ui/refresh';
import { ShownOnceForm } from '../ui/shown-once-form';
import { Table } from '../ui/table';
import { RoleField, RoleLegend } from './role-field';

const openInvitations = cache(() => currentTenant().then(listInvitations));

export async function InviteCard(): Promise<ReactNode> {
  const [t, invitations] = await Promise.all([getTranslations(), openInvitations()]);
  return (
    <Card title={t('teams.invite.title')} description={t('teams.invite.text', { days: INVITATION_DAYS })}>
      <ShownOnceForm
        className="grid gap-4"
        action={inviteAction}
        validIds={invitations.map(({ id }) => id)}
        needs="owner"
        label={t('teams.invite.link')}
        note={t('teams.invite.once')}
      >
        <div className="grid gap-4 sm:grid-cols-[2fr_1fr]">
          <TextField
            name="email"
            label={t('fields.label.email')}
            hint={t(`teams.invite.${isMailConfigured() ? 'mailHint' : 'linkHint'}`)}
            inputMode="email"
            optional
          />
          <RoleField role="member" />
        </div>
        <RoleLegend />
        <Submit className="justify-self-start">{t('teams.invite.submit')}</Submit>
      </ShownOnceForm>
    </Card>
  );
}

export async function OpenInvitations(): Promise<ReactNode> {
  const [t, invitations] = await Promise.all([getTranslations(), openInvitations()]);
  if (invitations.length === 0) return null;
  return (
    <Card flush title={t('teams.invite.open')}>
      <Table
        rows={invitations}
        columns={[
          {
            header: t('fields.label.email'),
            cell: ({ email, ...state }) => (
              <>
                <p className="font-medium wrap-anywhere">{email ?? t('teams.invite.anyone')}</p>
                {state.lastSentAt || state.waitingMessages > 0 ? <SendingStatus state={state} /> : null}
              </>
            ),
          },
          {
            header: t('fields.label.role'),
            width: 'w-32',
            cell: ({ role }) => <Badge>{t(`teams.role.${role}.name`)}</Badge>,
          },
          {
            header: t('teams.invite.expires'),
            width: 'w-48',
            cell: ({ expiresAt }) => <Time date={expiresAt} show="distance" className="text-muted" />,
          },
          {
            header: t('logs.column.actions'),
            width: 'w-60',
            isActions: true,
            cell: ({ id }) => (
              <ActionButton action={revokeInvitationAction} values={{ id }} needs="owner" size="sm">
                {t('teams.invite.revoke')}
              </ActionButton>
            ),
          },
        ]}
      />
      {invitations.some(isAboutToSend) && <Refresh seconds={2} />}
    </Card>
  );
}
