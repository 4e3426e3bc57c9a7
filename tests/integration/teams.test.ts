import { afterAll, describe, expect, test } from 'vitest';
import { ALERT_KINDS } from '@/lib/alerts/alert';
import { readEndpointSettings, readSourceSettings } from '@/lib/entry/dashboard/stored-settings';
import { db } from '@/lib/platform/db/database';
import { listApiKeys } from '@/lib/tenancy/api-keys';
import { audited } from '@/lib/tenancy/audited';
import { listInvitations } from '@/lib/tenancy/invite';
import { changeRole, leaveWorkspace, listMembers, removeMember } from '@/lib/tenancy/members';
import { asUser } from '@/lib/tenancy/memberships';
import { ROLES } from '@/lib/tenancy/roles';
import { asOperator } from '@/lib/tenancy/tenant';
import { runRelevo } from '../support/command';
import { dashboardClient } from '../support/dashboard';
import { receiverForTest } from '../support/fixtures';
import { order, sendWebhook } from '../support/omnibuy';
import { useDashboard } from '../support/people';
import { fc } from '../support/property';
import { PASSWORD } from '../support/relevo';
import { startSmtpServer } from '../support/smtp-server';

const smtp = await startSmtpServer();
const context = useDashboard(() => ({ ...smtp.env, RELEVO_SIGN_UP: 'closed' }));
afterAll(smtp.close);

async function shop(name = 'Shop', others = []) {
  const owner = await context.newUser();
  const workspaceId = await context.newWorkspace(name, owner, others);
  const api = await context.apiOf(owner, workspaceId);
  const act = async (action, fields) => (await owner.browser.act(action, fields)).result;
  const invite = async (fields) => (await act('invite', { role: 'member', ...fields })).secret.split('/').at(-1);
  const roles = async () => Object.fromEntries((await api.all('/members')).map(({ email, role }) => [email, role]));
  return { owner, workspaceId, api, act, invite, roles };
}

const accept = async ({ browser }, token) => (await browser.act('acceptInvitation', { token })).result;
const signUp = async (token, email, browser = dashboardClient(context.relevo.url)) =>
  (await browser.act('signUpByInvitation', { token, email, password: PASSWORD })).result;
const isConfirmed = async (email) => !!(await db().user.findUnique({ where: { email } })).verifiedAt;
const NO_LONGER_VALID = /was used, was revoked or has expired/;

test('with sign-up closed, the home page offers only to sign in', async () => {
  const { text } = await dashboardClient(context.relevo.url).request('/');
  expect(text).toContain('href="/sign-in"');
  expect(text).not.toContain('/sign-up');
});

describe('an invitation', () => {
  test('by mail lets a newcomer in although sign-up is closed, and only at that address', async () => {
    const { act, roles } = await shop('Tienda <b>');
    expect((await act('invite', { email: ' Nueva@Example.com ', role: 'Viewer' })).message).toMatch(/mail is queued/);
    const { link, text } = await smtp.mailTo('nueva@example.com');
    expect(text).toContain('Tienda <b>');
    const [token, browser] = [link.split('/').at(-1), dashboardClient(context.relevo.url)];

    expect((await browser.visit(new URL(link).pathname)).text).toContain('Join Tienda &lt;b&gt;');
    expect((await signUp(token, 'other@example.com')).error).toMatch(/is for nueva@example.com/);
    expect((await accept(await context.newUser(), token)).error).toMatch(/is for nueva@example.com/);
    expect(await signUp(token, 'NUEVA@example.com', browser)).toMatchObject({ goTo: '/overview' });
    expect((await browser.visit('/settings')).text).toContain('Tienda &lt;b&gt;');
    expect(await roles()).toMatchObject({ 'nueva@example.com': 'viewer' });
    expect(await isConfirmed('nueva@example.com')).toBe(true);
    expect((await browser.act('createWorkspace', { name: 'Mine' })).result.error).toMatch(/Sign-up is closed/);
  });

  test('works once, however many use it at the same moment, and leaves the others no account', async () => {
    const { invite, roles } = await shop();
    const token = await invite();
    const results = await Promise.all([1, 2, 3, 4].map((n) => signUp(token, `racer-${n}@example.com`)));
    expect(results.filter(({ error }) => NO_LONGER_VALID.test(error))).toHaveLength(3);
    expect(Object.keys(await roles())).toHaveLength(2);
    expect(await db().user.count({ where: { email: { startsWith: 'racer-' } } })).toBe(1);
  });

  test('is not used up by a member, or by a sign-up with an address that is taken', async () => {
    const { owner, invite, roles } = await shop();
    const [token, guest] = [await invite({ role: 'viewer' }), await context.newUser()];
    expect((await accept(owner, token)).error).toMatch(/already a member/);
    expect((await signUp(token, guest.email)).error).toMatch(/already exists/);
    expect((await accept(guest, token)).goTo).toBe('/overview');
    expect(await roles()).toEqual({ [owner.email]: 'owner', [guest.email]: 'viewer' });
  });

  test('ends when it expires, is revoked or replaced, or its sender stops being an owner', async () => {
    const [guest, partner] = [await context.newUser(), await context.newUser()];
    const { workspaceId, act, invite } = await shop('Shop', [[partner, 'owner']]);
    const newest = () => db().invitation.findFirst({ where: { workspaceId }, orderBy: { id: 'desc' } });
    const expectEnded = async (token) => expect((await accept(guest, token)).error).toMatch(NO_LONGER_VALID);

    const expired = await invite();
    expect(Math.round(((await newest()).expiresAt - Date.now()) / 86_400_000)).toBe(7);
    await db().invitation.updateMany({ where: { workspaceId }, data: { expiresAt: new Date() } });
    await expectEnded(expired);

    const [replaced, revoked] = [await invite({ email: guest.email }), await invite({ email: guest.email })];
    await expectEnded(replaced);
    await act('revokeInvitation', { id: (await newest()).id });
    await expectEnded(revoked);

    const { secret } = (await partner.browser.act('invite', { role: 'owner' })).result;
    await act('changeRole', { id: partner.userId, role: 'member' });
    await expectEnded(secret.split('/').at(-1));
  });

  test('that the mail server refuses shows why, and gives the inviter a link that confirms no address', async () => {
    const [{ owner, act }, email] = [await shop(), 'refused@example.com'];
    smtp.refusing.add(email);
    const { secret } = await act('invite', { email, role: 'member' });
    await expect.poll(async () => (await owner.browser.visit('/members')).text).toContain('did not take it (code 451)');
    expect((await signUp(secret.split('/').at(-1), email)).goTo).toBe('/overview');
    expect(await isConfirmed(email)).toBe(false);
    expect(await db().mail.count({ where: { purpose: 'invitation' } })).toBe(0);
  });

  test('fares the same behind a refused reset, which would tell its sender that the address has an account', async () => {
    const [{ owner, workspaceId, act }, { email, userId }] = [await shop(), await context.newUser()];
    smtp.refusing.add(email);
    await act('requestReset', { email });
    await expect.poll(() => db().mail.count({ where: { userId } })).toBe(1);
    await act('invite', { email, role: 'member' });
    await expect
      .poll(() => listInvitations(asUser(owner, workspaceId, 'owner')))
      .toMatchObject([{ lastError: 'mail 451' }]);
  });
});

test('a removal ends the channels that the member added or that mail them, and tells them until they dismiss it', async () => {
  const [member, receiver] = [await context.newUser(), await receiverForTest()];
  const { owner, workspaceId, act, api } = await shop('Old shop', [[member, 'member']]);
  await context.newWorkspace('Other shop', member);
  await (await context.apiOf(member, workspaceId)).post('/alert-channels', { address: receiver.url, name: 'Theirs' });
  await api.post('/alert-channels', { address: member.email });
  await api.post('/alert-channels', { address: `${receiver.url}/kept`, name: 'Kept' });

  await act('removeMember', { id: member.userId });
  expect(await api.all('/alert-channels')).toMatchObject([{ name: 'Kept', member: { email: owner.email } }]);
  expect((await api.all('/audit-log'))[0].details).toEqual({
    role: 'member',
    keys: 'Tests',
    channels: `Theirs, ${member.email}`,
  });
  const title = 'You were removed from the workspace Old shop';
  expect(await smtp.mailTo(member.email)).toMatchObject({ subject: title, text: expect.stringContaining(owner.email) });

  const { id } = await db().removalNotice.findFirst({ where: { userId: member.userId } });
  await act('dismissRemovalNotice', { id });
  expect((await member.browser.visit('/sources')).text).toContain(title);
  await member.browser.act('dismissRemovalNotice', { id });
  expect((await member.browser.visit('/sources')).text).not.toContain(title);
});

test("only an owner changes the owners' mail or revokes another's key, and the audit log has before and after", async () => {
  const member = await context.newUser();
  const { owner, workspaceId, act, api } = await shop('Shop', [[member, 'member']]);
  const theirs = await context.apiOf(member, workspaceId);
  const keyOf = ({ userId }) => db().apiKey.findFirst({ where: { workspaceId, userId } });
  const asMember = async (action, fields) => (await member.browser.act(action, fields)).result;
  const channel = await api.post('/alert-channels', { address: owner.email });
  const refusals = [
    await asMember('setOwnerMail'),
    await asMember('deleteChannel', { id: channel.id }),
    await asMember('revokeApiKey', { id: (await keyOf(owner)).id }),
  ];
  for (const { error } of refusals) expect(error).toMatch(/Only an owner/);
  expect((await theirs.call('PATCH', '/alerts/settings', { ownerKinds: [] })).status).toBe(403);

  await api.patch('/alerts/settings', { ownerKinds: ['limit_near'] });
  await act('setOwnerMail');
  await act('changeRole', { id: member.userId, role: 'viewer' });
  expect(await listApiKeys({ workspaceId })).toMatchObject([
    { email: member.email, access: 'read', isLimitedByRole: true },
    { email: owner.email, access: 'full' },
  ]);
  await asMember('revokeApiKey', { id: (await keyOf(member)).id });
  expect((await api.all('/audit-log')).slice(0, 3).map(({ details }) => details)).toEqual([
    { access: 'read', member: member.email },
    { roleBefore: 'member', role: 'viewer' },
    { kindsBefore: 'limit_near', kinds: '' },
  ]);
  const { text } = await owner.browser.visit('/audit');
  for (const change of ['Role: Member → Viewer', 'Alerts: all → “A limit is near”', 'Alerts: “A limit is near” → none'])
    expect(text).toContain(change);
});

test('a demotion and a removal hold from the next request, for the member and for their API key', async () => {
  const member = await context.newUser();
  const { workspaceId, act, api } = await shop('Shop', [[member, 'member']]);
  const key = await context.apiOf(member, workspaceId);
  const source = await key.post('/sources', { name: 'Theirs' });
  const reveal = async () => (await member.browser.act('revealSourceSecret', { workspaceId, id: source.id })).result;
  expect((await reveal()).secret).toBe(source.secret);

  await act('changeRole', { id: member.userId, role: 'viewer' });
  expect((await reveal()).error).toMatch(/A viewer cannot/);
  expect((await key.call('DELETE', `/sources/${source.id}`)).status).toBe(403);
  expect(await key.get(`/sources/${source.id}`)).toMatchObject({ name: 'Theirs', url: null });

  await act('removeMember', { id: member.userId });
  expect((await reveal()).error).toMatch(/no longer a member/);
  expect((await key.call('GET', '/sources')).status).toBe(401);
  expect((await member.browser.visit(`/sources/${source.id}`)).path).toBe('/workspaces');
  expect((await api.get(`/sources/${source.id}`)).url).toBe(source.url);
});

test('the last owner can neither leave nor be demoted', async () => {
  const { owner, act, roles } = await shop();
  for (const action of ['leaveWorkspace', 'removeMember', 'changeRole'])
    expect((await act(action, { id: owner.userId, role: 'member' })).error).toMatch(/needs an owner/);
  expect(await roles()).toEqual({ [owner.email]: 'owner' });
});

test('a workspace keeps an owner, whatever its owners do to each other at the same moment', async () => {
  const users = [await context.newUser(), await context.newUser()];
  const move = fc.record({
    verb: fc.constantFrom(leaveWorkspace, removeMember, changeRole),
    by: fc.constantFrom(...users),
    to: fc.constantFrom(...users),
    role: fc.constantFrom(...ROLES),
  });
  const keepsAnOwner = fc.asyncProperty(fc.array(move, { minLength: 2, maxLength: 4 }), async (moves) => {
    const workspaceId = await context.newWorkspace('Shop', users[0], [[users[1], 'owner']]);
    const results = await Promise.allSettled(
      moves.map(({ verb, by, to, role }) => verb(asUser(by, workspaceId, 'owner'), to.userId, { role })),
    );
    for (const { reason } of results) if (reason) expect(reason.name).toBe('RequestError');
    expect((await listMembers({ workspaceId })).data.map(({ role }) => role)).toContain('owner');
    const done = results.filter(({ status }) => status === 'fulfilled');
    expect(await db().auditEntry.count({ where: { workspaceId } })).toBe(done.length);
  });
  await fc.assert(keepsAnOwner, { numRuns: 25 });
});

test('a form from an old tab acts on its own workspace, and a link opens the workspace of its item', async () => {
  const { owner, workspaceId, api, act } = await shop('First');
  await act('createWorkspace', { name: 'Second' });
  const { goTo } = await act('createSource', { workspaceId, name: 'From the old tab', provider: 'omnibuy' });
  expect(await api.get(goTo.replace('/connection', ''))).toMatchObject({ name: 'From the old tab' });
  expect((await owner.browser.visit('/sources')).text).not.toContain('From the old tab');

  expect(await owner.browser.visit(`${goTo}?from=mail`)).toMatchObject({ status: 200, path: `${goTo}?from=mail` });
  expect((await owner.browser.visit('/sources')).text).toContain('From the old tab');
  expect((await owner.browser.visit(`/workspaces/${workspaceId}/open?next=//shop.example`)).path).toBe('/overview');
});

test('a workspace is deleted only by its name, and its other members are told', async () => {
  const member = await context.newUser();
  const { api, act } = await shop('Café Sol', [[member, 'viewer']]);
  expect((await act('deleteWorkspace', { name: 'Café' })).error).toMatch(/not the name/);
  expect((await api.get('/workspace')).name).toBe('Café Sol');
  expect((await act('deleteWorkspace', { name: ' cafe\u0301 sol ' })).goTo).toBe('/workspaces');
  expect((await api.call('GET', '/workspace')).status).toBe(401);
  expect((await member.browser.visit('/overview')).text).toContain('The workspace Café Sol was deleted');
});

describe('the audit log', () => {
  test('says who did what and when, by any filter', async () => {
    const { owner, api, act } = await shop();
    const { id } = await api.post('/sources', { name: 'Till' });
    await act('revealSourceSecret', { id });
    await act('deleteSource', { id });
    const entries = await api.all('/audit-log');
    expect(entries).toMatchObject([
      { action: 'source.delete', actorType: 'user', actorName: owner.email, targetId: id, targetName: 'Till' },
      { action: 'source.revealSecret', actorId: owner.userId },
      { action: 'source.create', actorType: 'key', actorName: 'Tests' },
      { action: 'key.create', actorType: 'operator' },
    ]);

    const { createdAt } = entries[1];
    for (const [query, expected] of Object.entries({
      'action=Source.RevealSecret': [1],
      [`actorId=${owner.userId}`]: [0, 1],
      'actorId=operator': [3],
      [`targetId=${id}`]: [0, 1, 2],
      [`from=${createdAt}`]: [0, 1],
      [`to=${createdAt}`]: [2, 3],
    }))
      expect(await api.all(`/audit-log?${query}`), query).toEqual(expected.map((index) => entries[index]));
    expect((await owner.browser.visit('/audit?period=24h')).text).toContain('Till');
  });

  test("has a changed setting's old and new value, and no path of a URL", async () => {
    const [{ api }, { url, port }, moved] = [await shop(), await receiverForTest(), await receiverForTest()];
    const { source, endpoint } = await api.connect(url);
    await api.patch(`/sources/${source.id}`, { name: source.name, idPath: 'data.id' });
    await api.patch(`/endpoints/${endpoint.id}`, { url: `${moved.url}/hush`, rateLimit: 5 });
    expect((await api.all('/audit-log')).slice(0, 2).map(({ details }) => details)).toEqual([
      { hostBefore: `127.0.0.1:${port}`, host: `127.0.0.1:${moved.port}`, rateLimitBefore: '', rateLimit: 5 },
      { idPathBefore: '', idPath: 'data.id' },
    ]);
  });

  test('has an entry for a test event only if the event was stored', async () => {
    const [{ workspaceId, api }, receiver] = [await shop(), await receiverForTest()];
    const { endpoint } = await api.connect(receiver.url);
    await api.deliveryOnce((await api.post(`/endpoints/${endpoint.id}/test`)).eventId, 'succeeded');
    await db().workspace.update({ where: { id: workspaceId }, data: { maxStoredBytes: 1 } });
    expect((await api.call('POST', `/endpoints/${endpoint.id}/test`)).status).toBe(507);
    expect(await api.all('/audit-log?action=endpoint.test')).toHaveLength(1);
  });

  test('is written with its change or not at all', async () => {
    const { owner, workspaceId, api } = await shop();
    const before = await api.all('/audit-log');
    const rename = (then) =>
      audited(asUser(owner, workspaceId, 'owner'), 'workspace.rename', workspaceId, async (tx, note) => {
        await tx.workspace.update({ where: { id: workspaceId }, data: { name: 'Renamed' } });
        await then(note);
      });
    await expect(rename(() => Promise.reject(new Error('The change fails')))).rejects.toThrow('The change fails');
    // PostgreSQL cannot store this character, so it is the entry that fails.
    await expect(rename((note) => note({ name: '\0' }))).rejects.toThrow();
    expect((await api.get('/workspace')).name).toBe('Shop');
    expect(await api.all('/audit-log')).toEqual(before);
  });
});

describe('the operator', () => {
  const command = (...args) => runRelevo(['workspace', ...args], { env: context.relevo.env });
  const json = async (...args) => JSON.parse((await command(...args, '--json')).stdout);

  test('lists workspaces and changes their limits, which hold on a running server', async () => {
    const { owner, workspaceId, api } = await shop('Limited');
    const { source } = await api.connect();
    await sendWebhook(source, order({ padding: 'x'.repeat(2000) }));
    const usage = await api.get('/usage');
    expect(usage).toMatchObject({ events: 1, sources: { used: 2 }, members: { used: 1 }, ingestRate: 10_000 });
    expect(usage.storedBytes.used).toBeGreaterThan(2000);
    expect((await command('list')).stdout).toMatch(new RegExp(`${workspaceId} +active +1 .*${owner.email} +Limited`));

    expect(await json('limits', workspaceId, '--stored-bytes', '1.5 KiB')).toMatchObject({ maxStoredBytes: 1536 });
    expect((await sendWebhook(source)).status).toBe(507);
    expect((await owner.browser.visit('/usage')).text).toContain('Storage is full');

    await json('limits', workspaceId, '--stored-bytes', 'default', '--ingest-rate', '2');
    expect(await api.get('/usage')).toMatchObject({ storedBytes: usage.storedBytes, ingestRate: 2 });
    await sendWebhook(source);
    const answers = await Promise.all(Array.from({ length: 30 }, () => sendWebhook(source)));
    expect(answers.find(({ status }) => status === 429).error.message).toMatch(/More than 2 requests/);
  });

  test('is told what is wrong with an id or a size', async () => {
    expect(await command('suspend', 'ws_none')).toMatchObject({ code: 1, stderr: 'There is no such workspace.\n' });
    const { code, stderr } = await command('limits', 'ws_none', '--stored-bytes', '1,5GB');
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(/--stored-bytes is not valid/) });
  });

  test('suspends a workspace: its owner is told, and its orders wait and arrive once it is resumed', async () => {
    const [{ owner, workspaceId, api, act }, receiver] = [await shop('Held'), await receiverForTest()];
    const { source, endpoints } = await api.connect(receiver.url, receiver.url, receiver.url);
    const channel = await api.post('/alert-channels', { address: `${receiver.url}/alerts` });
    await api.post(`/endpoints/${endpoints[1].id}/pause`);
    await sendWebhook(source);
    await expect.poll(() => receiver.requests.length).toBe(2);

    expect(await json('suspend', workspaceId, '--reason', 'Unpaid')).toMatchObject({
      suspensionReason: 'Unpaid',
      notMailed: [],
    });
    expect((await smtp.mailTo(owner.email)).text).toContain('Unpaid');
    expect((await owner.browser.visit('/events')).text).toContain('The workspace Held is suspended');
    const event = await sendWebhook(source);
    expect(event.status).toBe(200);
    const suspended = { status: 403, body: { error: { code: 'workspace_suspended' } } };
    for (const { id } of endpoints) expect(await api.call('POST', `/endpoints/${id}/resume`)).toMatchObject(suspended);
    expect(await api.call('POST', '/endpoints', { url: receiver.url, sourceIds: [source.id] })).toMatchObject(
      suspended,
    );
    expect(await api.call('POST', '/alert-channels', { address: receiver.url })).toMatchObject(suspended);
    expect(await api.call('POST', `/alert-channels/${channel.id}/test`)).toMatchObject(suspended);
    await api.post(`/endpoints/${endpoints[2].id}/pause`);
    expect((await act('invite', { role: 'member' })).error).toMatch(/is suspended/);
    expect((await act('createWorkspace', { name: 'Fresh start' })).error).toMatch(/is suspended/);
    expect(await api.all(`/deliveries?eventId=${event.id}`)).toMatchObject(Array(3).fill({ attemptCount: 0 }));

    expect(await json('resume', workspaceId)).toMatchObject({ suspendedAt: null });
    expect((await api.deliveryOnce(event.id, 'succeeded')).endpointId).toBe(endpoints[0].id);
    for (const { id } of endpoints.slice(1)) expect((await api.get(`/endpoints/${id}`)).pauseReason).toBe('user');
    expect((await smtp.mailTo(owner.email, 2)).subject).toMatch(/active again/);
  });
});

test('of two people who change one setting at the same moment, one saves and the other gets a conflict', async () => {
  const colleague = await context.newUser();
  const { workspaceId, api, act } = await shop('Shop', [[colleague, 'member']]);
  const { url } = await receiverForTest();
  const { source, endpoint } = await api.connect(url);
  const channel = await api.post('/alert-channels', { address: url, kinds: ['events_held'] });
  await api.post(`/endpoints/${endpoint.id}/set-header`, { name: 'X-Token', value: 'first' });
  const tenant = asOperator(workspaceId);
  const { headers } = await readEndpointSettings(tenant, endpoint.id);
  const { secret } = await readSourceSettings(tenant, source.id);
  const [held, failed] = [['events_held'], ['deliveries_failed']];

  // The action, its other fields, the field in question with its value in the page, and the two new values.
  const forms = [
    ['updateEndpoint', { id: endpoint.id, url }, 'name', null, 'One', 'Other'],
    ['routeEndpoint', { id: endpoint.id, sourceIds: source.id }, 'orderingKey', null, 'one', 'other'],
    ['setHeader', { id: endpoint.id, name: 'X-Token' }, 'value', headers.get('X-Token'), 'one-token', 'other-token'],
    ['updateSource', { id: source.id, name: source.name }, 'idPath', null, 'one', 'other'],
    ['setSourceSecret', { id: source.id }, 'secret', secret, 'one-secret', 'other-secret'],
    ['saveChannel', { id: channel.id, kinds: held }, 'name', null, 'One', 'Other'],
    ['setOwnerMail', {}, 'kinds', ALERT_KINDS, held, failed],
    ['setAllowedSilence', { id: source.id }, 'seconds', null, '900', '3600'],
    ['renameWorkspace', {}, 'name', 'Shop', 'One', 'Other'],
    ['changeRole', { id: colleague.userId }, 'role', 'member', 'viewer', 'owner'],
  ];
  for (const [action, fields, field, before, ...values] of forms) {
    const original = JSON.stringify({ [field]: before });
    const results = await Promise.all(values.map((value) => act(action, { ...fields, [field]: value, original })));
    const [winner, loser] = results[0].error ? results.toReversed() : results;
    expect(winner.error, action).toBeUndefined();
    expect(loser, action).toEqual({
      error: expect.stringMatching(/^Someone changed this while you were editing: [A-Z]/),
      conflicts: { [field]: winner.saved[field] },
    });
    expect(JSON.stringify(results), action).not.toMatch(/-token|-secret/);
  }

  // With two languages, only a page that is out of date by a third could conflict.
  const setLanguage = (locale, before) => act('setMailLanguage', { locale, original: `{"locale":"${before}"}` });
  expect((await setLanguage('es', 'en')).saved).toEqual({ locale: 'es' });
  expect((await setLanguage('en', 'en')).message).toMatch(/^Nothing was changed/);
  expect((await setLanguage('en', 'fr')).conflicts).toEqual({ locale: 'es' });
});
