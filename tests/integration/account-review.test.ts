import { randomUUID } from 'node:crypto';
import { afterAll, expect, test } from 'vitest';
import { deleteAccount } from '@/lib/accounts/delete-account';
import { operatorResetLink, requestReset, resetPassword } from '@/lib/accounts/reset-password';
import { finishReview } from '@/lib/accounts/review/finish-review';
import { pendingReview } from '@/lib/accounts/review/review-items';
import { signUp } from '@/lib/accounts/sign-up';
import { createChannel, listChannels, testChannel } from '@/lib/alerts/channels';
import { sendAlerts } from '@/lib/alerts/send-alerts';
import { sendMails } from '@/lib/outbox/send-mails';
import { createEndpoint } from '@/lib/endpoints/create-endpoint';
import { pauseEndpoint } from '@/lib/endpoints/pause-endpoint';
import { getEndpoint } from '@/lib/endpoints/read-endpoints';
import { rotateEndpointSecret } from '@/lib/endpoints/update-endpoint';
import { db } from '@/lib/platform/db/database';
import { createSource } from '@/lib/sources/create-source';
import { rotateSourceSecret, updateSource } from '@/lib/sources/update-source';
import { acceptInvitation } from '@/lib/tenancy/accept-invitation';
import { createApiKey, tenantOfApiKey } from '@/lib/tenancy/api-keys';
import { invite } from '@/lib/tenancy/invite';
import { removeMember } from '@/lib/tenancy/members';
import { asUser, membershipsOf } from '@/lib/tenancy/memberships';
import { holdsOf } from '@/lib/tenancy/on-hold';
import { asOperator } from '@/lib/tenancy/tenant';
import { listExposedSecrets } from '@/lib/workspaces/exposed-secrets';
import { resumeWorkspace, suspendWorkspace } from '@/lib/workspaces/suspend-workspace';
import { receiverForTest } from '../support/fixtures';
import { receive, useLibraryOnFakeClock } from '../support/in-process';
import { PASSWORD } from '../support/relevo';
import { startSmtpServer } from '../support/smtp-server';

let smtp;
useLibraryOnFakeClock(async () => ({ ...(smtp = await startSmtpServer()).env, RELEVO_LOG_LEVEL: 'silent' }));
afterAll(() => smtp.close());

const visitor = () => ({ network: randomUUID(), locale: 'en' });
const outcome = (attempt) =>
  attempt.then(
    () => 'ok',
    (error) => error.code ?? error,
  );
const itemsOf = async (user) => (await pendingReview(user)).workspaces.flatMap(({ items }) => items);
const finish = async (user, end) => finishReview(user, { version: (await pendingReview(user)).version, end });
const newKey = (user, tenant = user.tenant) => createApiKey(tenant, { name: 'Key', access: 'full' }, user.userId);
const invitation = async (tenant, role) => (await invite(tenant, { role })).link.split('/').at(-1);

async function newUser() {
  const email = `${randomUUID()}@example.com`;
  const { userId, sessionId } = await signUp({ email, password: PASSWORD }, visitor());
  const [{ tenant }] = await membershipsOf({ userId, email });
  return { userId, email, sessionId, tenant };
}

async function join(user, owner, role) {
  await acceptInvitation(user, await invitation(owner.tenant, role));
  return asUser(user, owner.tenant.workspaceId, role);
}

async function reset({ email }, by = 'mail') {
  if (by === 'mail') await requestReset({ email }, visitor()).then((queue) => queue());
  while (await sendMails());
  const link = by === 'mail' ? smtp.mailsTo(email).at(-1).link : (await operatorResetLink({ email })).url;
  await resetPassword({ token: new URL(link).searchParams.get('token'), newPassword: 'the real owner’s' });
}

/** An unconfirmed account with one of everything, and a second owner. */
async function furnishedAccount() {
  const [user, partner, receiver] = [await newUser(), await newUser(), await receiverForTest()];
  const { tenant } = user;
  const partnerTenant = await join(partner, user, 'owner');
  const source = await createSource(tenant, { name: 'Shop' });
  const endpoint = await createEndpoint(tenant, { url: receiver.url, sourceIds: [source.id] });
  const channel = await createChannel(tenant, { address: receiver.url });
  const keys = [await newKey(user), await newKey(partner, partnerTenant)];
  const token = await invitation(tenant, 'owner');
  const pauseReason = async () => (await getEndpoint(tenant, endpoint.id)).pauseReason;
  const keysWork = () => Promise.all(keys.map((key) => outcome(tenantOfApiKey(key))));
  return {
    user,
    tenant,
    partner,
    partnerTenant,
    receiver,
    source,
    endpoint,
    channel,
    keys,
    token,
    pauseReason,
    keysWork,
  };
}

test.each(['mail', 'operator'])(
  'after a reset by %s, nothing that a stranger left works, and orders wait',
  async (by) => {
    const { user, tenant, partner, partnerTenant, receiver, source, channel, keys, token, ...account } =
      await furnishedAccount();
    const callUnderWay = await tenantOfApiKey(keys[0]);
    await testChannel(tenant, channel.id);
    await reset(user, by);

    expect(await account.keysWork()).toEqual(['workspace_on_hold', 'workspace_on_hold']);
    expect(await outcome(createSource(callUnderWay, { name: 'Late' }))).toBe('workspace_on_hold');
    expect(await outcome(acceptInvitation(await newUser(), token))).toBe('workspace_on_hold');
    expect(await outcome(removeMember(partnerTenant, user.userId))).toBe('workspace_on_hold');
    expect(await holdsOf(partner.userId)).toMatchObject([{ workspaceId: tenant.workspaceId, needsReview: false }]);
    await sendAlerts();
    expect(receiver.requests).toEqual([]);
    expect(await account.pauseReason()).toBe('review');
    expect((await receive(source)).status).toBe(200);
    expect((await itemsOf(user)).map(({ kind }) => kind).join()).toBe(
      'key,key,invitation,channel,member,endpoint,source',
    );

    await finish(user, []);
    expect(await account.keysWork()).toEqual(['ok', 'ok']);
    expect([await account.pauseReason(), await holdsOf(user.userId), await holdsOf(partner.userId)]).toEqual([
      null,
      [],
      [],
    ]);
    await sendAlerts();
    expect(receiver.requests).toHaveLength(1);
    expect(await db().delivery.findMany({ where: { endpointId: account.endpoint.id } })).toMatchObject([
      { status: 'pending' },
    ]);
  },
);

test('ending everything leaves the owner alone in the workspace, and each ending is in the audit log', async () => {
  const { user, tenant, partner, source, keys, token, ...account } = await furnishedAccount();
  const callUnderWay = await tenantOfApiKey(keys[0]);
  await reset(user);
  await finish(user, 'all');

  expect(await account.keysWork()).toEqual(['invalid_api_key', 'invalid_api_key']);
  expect(await outcome(createSource(callUnderWay, { name: 'Late' }))).toBe('invalid_api_key');
  expect(await outcome(acceptInvitation(await newUser(), token))).toBe('invitation_invalid');
  expect(await outcome(account.pauseReason())).toBe('not_found');
  expect((await receive(source)).status).toBe(404);
  expect([(await listChannels(tenant)).data, await holdsOf(user.userId)]).toEqual([[], []]);
  expect(await membershipsOf(partner)).toHaveLength(1);
  const entries = await db().auditEntry.findMany({
    where: { workspaceId: tenant.workspaceId },
    orderBy: { id: 'asc' },
  });
  expect(entries.slice(-9).map(({ action }) => action)).toEqual([
    'member.beginReview',
    ...['key.revoke', 'key.revoke', 'invitation.revoke', 'alert.deleteChannel'],
    ...['member.remove', 'endpoint.delete', 'source.delete'],
    'member.finishReview',
  ]);
});

test('the owner ends some and keeps the rest, but keeps nothing that they have not seen', async () => {
  const { user, tenant, source, receiver, keysWork } = await furnishedAccount();
  await reset(user);
  const { version } = await pendingReview(user);
  await createEndpoint(tenant, { url: receiver.url, sourceIds: [source.id] });
  expect(await outcome(finishReview(user, { version, end: [] }))).toBe('review_changed');

  await finish(user, [(await itemsOf(user)).find(({ kind }) => kind === 'member').ref]);
  expect(await keysWork()).toEqual(['ok', 'invalid_api_key']);
});

test('there is no review of an account that holds nothing, or whose address is confirmed', async () => {
  const user = await newUser();
  await reset(user);
  expect(await holdsOf(user.userId)).toEqual([]);
  const key = await newKey(user);
  await reset(user);
  expect([await holdsOf(user.userId), await outcome(tenantOfApiKey(key))]).toEqual([[], 'ok']);
});

test("in another's workspace the user answers for their own keys and place, and the team works on", async () => {
  const { partner, keysWork, pauseReason } = await furnishedAccount();
  await reset(partner);
  expect([await keysWork(), await pauseReason()]).toEqual([['ok', 'workspace_on_hold'], null]);
  expect(await itemsOf(partner)).toMatchObject([{ kind: 'key' }, { kind: 'place' }]);
  await finish(partner, 'all');
  expect([await keysWork(), await holdsOf(partner.userId)]).toEqual([['ok', 'invalid_api_key'], []]);
  expect(await membershipsOf(partner)).toHaveLength(1);
});

test("a second owner's own reset and review do not lift the hold", async () => {
  const { user, partner, keysWork, pauseReason } = await furnishedAccount();
  await reset(user);
  await reset(partner);
  await finish(partner, []);
  expect([await keysWork(), await pauseReason()]).toEqual([['workspace_on_hold', 'workspace_on_hold'], 'review']);
});

test('a review and a suspension do not lift each other, and neither lifts a pause by hand', async () => {
  const { user, tenant, source, receiver, pauseReason } = await furnishedAccount();
  const paused = await createEndpoint(tenant, { url: receiver.url, sourceIds: [source.id] });
  await pauseEndpoint(tenant, paused.id);
  const operator = asOperator(tenant.workspaceId);
  await suspendWorkspace(operator, {});
  await reset(user);
  await resumeWorkspace(operator);
  expect(await pauseReason()).toBe('review');
  await suspendWorkspace(operator, {});
  await finish(user, []);
  expect([await pauseReason(), (await getEndpoint(tenant, paused.id)).pauseReason]).toEqual(['suspended', 'user']);
});

test('a deletion of the account that is under way does not outlive the reset', async () => {
  const { userId, sessionId } = await newUser();
  let deletion;
  await db().$transaction(async (tx) => {
    // As a reset does. Its end of the session is not yet visible when the deletion begins.
    await tx.user.update({ where: { id: userId }, data: { locale: 'es' } });
    deletion = outcome(deleteAccount(sessionId, { currentPassword: PASSWORD }));
    await tx.session.deleteMany({ where: { userId } });
  });
  expect(await deletion).toBe('sign_in_again');
});

test('the secrets that a former member saw, also with a key, are listed until they are rotated', async () => {
  const { tenant, partner, partnerTenant, source, endpoint, keys } = await furnishedAccount();
  await rotateEndpointSecret(await tenantOfApiKey(keys[1]), endpoint.id, {});
  const theirs = await createSource(partnerTenant, { name: 'Theirs' });
  await rotateSourceSecret(partnerTenant, source.id, {});
  await rotateSourceSecret(await tenantOfApiKey(keys[0]), source.id, {});
  expect(await listExposedSecrets(tenant)).toEqual([]);

  await removeMember(tenant, partner.userId);
  const knownTo = [partner.email];
  expect(await listExposedSecrets(tenant)).toMatchObject([theirs, endpoint].map(({ id }) => ({ id, knownTo })));
  await rotateSourceSecret(tenant, theirs.id, {});
  expect(await listExposedSecrets(tenant)).toMatchObject([{ id: endpoint.id }]);
});

test('a secret that a former member pasted is listed, also if the source had it already', async () => {
  const { tenant, partner, partnerTenant, source } = await furnishedAccount();
  for (const who of [tenant, partnerTenant]) await updateSource(who, source.id, { secret: 'the secret of the shop' });
  await removeMember(tenant, partner.userId);
  expect(await listExposedSecrets(tenant)).toContainEqual(expect.objectContaining({ id: source.id }));
});

test('a secret that a former member pasted is listed, until another is pasted', async () => {
  const { tenant, partner, partnerTenant, source } = await furnishedAccount();
  const listed = async () => (await listExposedSecrets(tenant)).map(({ id }) => id);
  await updateSource(partnerTenant, source.id, { secret: 'the first secret of the shop' });
  await removeMember(tenant, partner.userId);
  await updateSource(tenant, source.id, { name: 'Renamed', secret: 'the first secret of the shop' });
  expect(await listed()).toContain(source.id);
  await updateSource(tenant, source.id, { secret: 'the second secret of the shop' });
  expect(await listed()).not.toContain(source.id);
});
