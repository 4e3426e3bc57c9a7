'use server';

import { getLocale } from 'next-intl/server';
import { after } from 'next/server';
import { getMailLanguage, setMailLanguage } from '../../accounts/account';
import { changePassword } from '../../accounts/change-password';
import { currentSession } from '../session/current-session';
import { currentVisitor } from '../session/current-visitor';
import { openWorkspace, userEvenInReview } from '../session/current-viewer';
import { deleteAccount } from '../../accounts/delete-account';
import { admit, signIn, signOutAndEndSession } from '../session/next-auth';
import { requestReset, resetPassword } from '../../accounts/reset-password';
import { finishReview } from '../../accounts/review/finish-review';
import { HOME_PATH, returnPath } from '../session/return-path';
import { signInWithPassword } from '../../accounts/sign-in';
import { signInProviders } from '../session/sign-in-providers';
import { signUp } from '../../accounts/sign-up';
import { signUpByInvitation } from '../../accounts/sign-up-by-invitation';
import { mailVerificationLink, verifyAddress } from '../../accounts/verify-address';
import type { Admission } from '../../accounts/visitor';
import { withQuery } from '../dashboard/query';
import type { Language } from '../../i18n/locale';
import { found } from '../../platform/errors';
import { log } from '../../platform/log';
import { isMailConfigured } from '../../platform/mail';
import { shared } from '../../platform/shared-state';
import { membershipsOf, type User } from '../../tenancy/memberships';
import { hasRole } from '../../tenancy/roles';
import { listExposedSecrets } from '../../workspaces/exposed-secrets';
import { publicAction } from './action';
import { saveCheckedChanges } from './save-changes';

function mailAfterAnswer(queue: () => Promise<void>): void {
  after(async () => {
    await queue().catch((error: unknown) => log().error({ error }, 'A mail could not be queued'));
    await shared.scheduler?.flush?.();
  });
}

async function welcome(admission: Admission): Promise<void> {
  await admit(admission);
  if (isMailConfigured()) mailAfterAnswer(() => mailVerificationLink(admission.userId));
}

export const signUpAction = publicAction(async ({ text }) => {
  await welcome(await signUp({ email: text('email'), password: text('password') }, await currentVisitor()));
  return { goTo: returnPath(text('next')) };
});

export const signUpByInvitationAction = publicAction(async ({ text, t }) => {
  const credentials = { email: text('email'), password: text('password') };
  await welcome(await signUpByInvitation(text('token'), credentials, await currentVisitor()));
  return { message: t('joined'), goTo: HOME_PATH };
});

export const signInAction = publicAction(async ({ text }) => {
  await admit(await signInWithPassword({ email: text('email'), password: text('password') }, await currentVisitor()));
  return { goTo: returnPath(text('next')) };
});

export const signInWithProviderAction = publicAction(async ({ text }) => {
  const provider = signInProviders().find(({ id }) => id === text('provider'));
  return { goTo: await signIn(found(provider, 'other').id, { redirect: false, redirectTo: returnPath(text('next')) }) };
});

export const signOutAction = publicAction(async ({ text }) => {
  await signOutAndEndSession();
  return { goTo: withQuery('/sign-in', { next: text('next') }) };
});

export const requestResetAction = publicAction(async ({ text }) => {
  mailAfterAnswer(await requestReset({ email: text('email') }, await currentVisitor()));
  return { goTo: '/forgot-password?sent=1' };
});

export const resetPasswordAction = publicAction(async ({ text, t }) => {
  await admit(await resetPassword({ token: text('token'), newPassword: text('newPassword') }));
  return { message: t('passwordChanged'), goTo: HOME_PATH };
});

/** Whoever was just removed can still forge events with the secrets they saw, and the members' page lists those. */
async function pageAfterReview(user: User): Promise<string> {
  for (const { tenant } of await membershipsOf(user)) {
    if (!hasRole(tenant, 'owner') || (await listExposedSecrets(tenant)).length === 0) continue;
    await openWorkspace(tenant.workspaceId);
    return '/members';
  }
  return HOME_PATH;
}

export const finishReviewAction = publicAction(async ({ text, texts, t }) => {
  const user = await userEvenInReview();
  await finishReview(user, {
    version: text('version'),
    end: text('endAll') ? 'all' : texts('end'),
  });
  return { message: t('reviewFinished'), goTo: await pageAfterReview(user) };
});

export const changePasswordAction = publicAction(async ({ text, t }) => {
  const passwords = { currentPassword: text('currentPassword'), newPassword: text('newPassword') };
  await admit(await changePassword((await currentSession()).sessionId, passwords));
  return { message: t('passwordChanged') };
});

export const mailVerificationLinkAction = publicAction(async ({ t }) => {
  await mailVerificationLink((await currentSession()).userId, await getLocale());
  return { message: t('verificationSent') };
});

export const verifyAddressAction = publicAction(async ({ text, t }) => {
  await verifyAddress((await currentSession()).userId, text('token'));
  return { message: t('addressVerified'), goTo: HOME_PATH };
});

export const setMailLanguageAction = publicAction(async (submission) => {
  const { userId } = await currentSession();
  const wanted = { locale: submission.text('locale') as Language };
  return saveCheckedChanges(submission, {
    wanted,
    read: async (database) => ({ locale: await getMailLanguage(userId, database) }),
    save: (check) => setMailLanguage(userId, wanted, check),
  });
});

export const deleteAccountAction = publicAction(async ({ text, t }) => {
  await deleteAccount((await currentSession()).sessionId, { currentPassword: text('currentPassword') });
  await signOutAndEndSession();
  return { message: t('accountDeleted'), goTo: '/sign-in' };
});
