'use server';

import { getLocale } from 'next-intl/server';
import { currentUser, openWorkspace } from '../session/current-viewer';
import { HOME_PATH } from '../session/return-path';
import { RequestError } from '../../platform/errors';
import { requestJobs } from '../../queue/scheduler';
import { deleteWorkspace } from '../../retention/delete-workspace';
import { acceptInvitation } from '../../tenancy/accept-invitation';
import { authorize } from '../../tenancy/audited';
import { invite, revokeInvitation } from '../../tenancy/invite';
import { changeRole, findMember, leaveWorkspace, removeMember } from '../../tenancy/members';
import { dismissRemovalNotice } from '../../tenancy/removal-notices';
import { getWorkspace, renameWorkspace } from '../../tenancy/workspace';
import { createWorkspace } from '../../workspaces/create-workspace';
import { action, publicAction } from './action';
import { saveChanges } from './save-changes';

const folded = (name: string): string => name.trim().normalize().toLowerCase();

export const createWorkspaceAction = publicAction(async ({ text, t }) => {
  await openWorkspace((await createWorkspace(await currentUser(), { name: text('name') })).workspaceId);
  return { message: t('workspaceCreated'), goTo: HOME_PATH };
});

export const renameWorkspaceAction = action(async (tenant, submission) => {
  const wanted = { name: submission.text('name').trim() };
  return saveChanges(tenant, submission, {
    wanted,
    read: (database) => getWorkspace(tenant, database),
    save: (tenant) => renameWorkspace(tenant, wanted),
  });
});

export const deleteWorkspaceAction = action(async (tenant, { text, t }) => {
  authorize(tenant, 'workspace.delete');
  if (folded(text('name')) !== folded((await getWorkspace(tenant)).name))
    throw new RequestError(422, 'wrong_workspace_name', { field: 'name' });
  await deleteWorkspace(tenant);
  return { message: t('workspaceDeleted'), goTo: '/workspaces' };
});

export const leaveWorkspaceAction = action(async (tenant, { t }) => {
  await leaveWorkspace(tenant);
  return { message: t('workspaceLeft'), goTo: '/workspaces' };
});

export const changeRoleAction = action(async (tenant, submission) => {
  const { id, text, t } = submission;
  const wanted = { role: text('role') };
  return saveChanges(tenant, submission, {
    wanted,
    read: (database) => findMember(tenant, id(), database),
    save: (tenant) => changeRole(tenant, id(), wanted),
    message: () => t('roleChanged'),
  });
});

export const removeMemberAction = action(async (tenant, { id, t }) => {
  await removeMember(tenant, id());
  requestJobs();
  return { message: t('memberRemoved') };
});

export const dismissRemovalNoticeAction = publicAction(async ({ id, t }) => {
  await dismissRemovalNotice((await currentUser()).userId, id());
  return { message: t('noticeDismissed') };
});

export const inviteAction = action(async (tenant, { text, t }) => {
  const input = { email: text('email').trim() || undefined, role: text('role') };
  const { id, link, isMailQueued } = await invite(tenant, input, await getLocale());
  requestJobs();
  return { message: t(isMailQueued ? 'invitationQueued' : 'invitationMade'), secret: link, secretOf: id };
});

export const revokeInvitationAction = action(async (tenant, { id, t }) => {
  await revokeInvitation(tenant, id());
  return { message: t('invitationRevoked') };
});

export const acceptInvitationAction = publicAction(async ({ text, t }) => {
  await openWorkspace((await acceptInvitation(await currentUser(), text('token'))).workspaceId);
  return { message: t('joined'), goTo: HOME_PATH };
});
