import { randomUUID } from 'node:crypto';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { getAccount, getMailState } from '@/lib/accounts/account';
import { changePassword } from '@/lib/accounts/change-password';
import { deleteAccount } from '@/lib/accounts/delete-account';
import { countAttempt } from '@/lib/accounts/limits';
import { hashPassword } from '@/lib/accounts/passwords';
import { removeExpiredAccess } from '@/lib/accounts/remove-expired';
import { accountToReset, operatorResetLink, requestReset, resetPassword } from '@/lib/accounts/reset-password';
import { userOfSession } from '@/lib/accounts/sessions';
import { signInWithPassword } from '@/lib/accounts/sign-in';
import { connectIdentity, signInWithIdentity } from '@/lib/accounts/sign-in-with-identity';
import { signUp } from '@/lib/accounts/sign-up';
import { mailVerificationLink, verifyAddress } from '@/lib/accounts/verify-address';
import { sendMails } from '@/lib/outbox/send-mails';
import { db } from '@/lib/platform/db/database';
import { DAY, HOUR, MINUTE } from '@/lib/platform/duration';
import { settings } from '@/lib/platform/settings';
import { useLibraryOnFakeClock } from '../support/in-process';
import { PASSWORD } from '../support/relevo';
import { startSmtpServer } from '../support/smtp-server';

let smtp;
useLibraryOnFakeClock(async () => ({ ...(smtp = await startSmtpServer()).env, RELEVO_LOG_LEVEL: 'silent' }));
afterAll(() => smtp.close());

const newPassword = 'another good password';
const newAddress = () => `${randomUUID()}@example.com`;
const visitor = (more) => ({ network: randomUUID(), locale: 'en', ...more });
const tokenOf = (url) => new URL(url).searchParams.get('token');
const wait = (time) => vi.setSystemTime(Date.now() + time);
/** The code of the refusal, or "ok". */
const outcome = (attempt) =>
  attempt.then(
    () => 'ok',
    (error) => error.code ?? error,
  );
const signIn = (email, password, from = visitor()) => outcome(signInWithPassword({ email, password }, from));
const times = (count, attempt) => Promise.all(Array.from({ length: count }, attempt));

async function newUser(from = visitor(), email = newAddress()) {
  return { email, ...(await signUp({ email, password: PASSWORD }, from)) };
}

const askForReset = (email, from = visitor()) => requestReset({ email }, from).then((queue) => queue());

async function sendAfter(time = 0) {
  wait(time);
  while (await sendMails());
}

async function mailedResetToken(email) {
  await askForReset(email);
  await sendAfter();
  return tokenOf(smtp.mailsTo(email).at(-1).link);
}

async function mailedVerificationToken({ userId, email }) {
  await mailVerificationLink(userId);
  await sendAfter();
  return tokenOf(smtp.mailsTo(email).at(-1).link);
}

describe('resetting a password', () => {
  test('a link works once, however many use it at once, and ends every session and other link', async () => {
    const { email, userId, sessionId } = await newUser();
    const [token, later] = [await mailedResetToken(email), await mailedResetToken(email)];
    expect(JSON.stringify(await db().accountToken.findMany())).not.toContain(token);

    const uses = await times(3, () => outcome(resetPassword({ token, newPassword })));
    expect(uses.sort()).toEqual(['link_expired', 'link_expired', 'ok']);
    expect(await userOfSession(sessionId)).toBeUndefined();
    expect(await accountToReset(later)).toBeUndefined();
    expect([await signIn(email, PASSWORD), await signIn(email, newPassword)]).toEqual(['wrong_credentials', 'ok']);
    expect(await getAccount(userId)).toMatchObject({ isVerified: true });
  });

  test('a link outlasts a password that is too short, but not its hour', async () => {
    const token = await mailedResetToken((await newUser()).email);
    expect(await outcome(resetPassword({ token, newPassword: 'short' }))).toBe('too_small');
    wait(HOUR - 1);
    expect(await accountToReset(token)).toBeDefined();
    wait(1);
    expect(await outcome(resetPassword({ token, newPassword }))).toBe('link_expired');
  });

  test('a sign-in with the old password that is under way does not outlive the reset', async () => {
    const { email, userId } = await newUser();
    const token = await mailedResetToken(email);
    const [{ sessionId }] = await Promise.all([
      resetPassword({ token, newPassword }),
      times(8, () => signIn(email, PASSWORD)),
    ]);
    expect(await db().session.findMany({ where: { userId } })).toMatchObject([{ id: sessionId }]);
  });

  test('asking is answered and limited alike for an address with no account, before any mail is sent', async () => {
    for (const email of [(await newUser()).email, newAddress()]) {
      const asked = await times(4, () => outcome(requestReset({ email }, visitor())));
      expect(asked.sort()).toEqual(['ok', 'ok', 'ok', 'too_many_attempts']);
      expect(smtp.mailsTo(email)).toEqual([]);
    }
  });

  test('the mail is in the language of the screen on which it was asked for', async () => {
    const { email, userId } = await newUser();
    await askForReset(email, visitor({ locale: 'es-MX' }));
    await mailVerificationLink(userId, 'es');
    await sendAfter();
    expect(smtp.mailsTo(email)).toMatchObject([
      { subject: 'Restablece tu contraseña de Relevo' },
      { subject: expect.stringMatching(/^Confirma/) },
    ]);
  });

  test("the operator's link does not confirm the address", async () => {
    const { email, userId } = await newUser();
    await resetPassword({ token: tokenOf((await operatorResetLink({ email })).url), newPassword });
    expect(await getAccount(userId)).toMatchObject({ isVerified: false });
    expect(await outcome(operatorResetLink({ email: newAddress() }))).toBe('no_such_account');
  });
});

describe('confirming an address', () => {
  test('a link works once, for its own account, and resets no password', async () => {
    const [user, other] = [await newUser(), await newUser()];
    const token = await mailedVerificationToken(user);
    expect(await outcome(resetPassword({ token, newPassword }))).toBe('link_expired');
    expect(await outcome(verifyAddress(other.userId, token))).toBe('link_expired');
    await verifyAddress(user.userId, token);
    expect(await getAccount(user.userId)).toMatchObject({ isVerified: true });
    expect(await outcome(verifyAddress(user.userId, token))).toBe('link_expired');
  });
});

describe('while the mail server refuses', () => {
  test('three requests for a reset bring one mail, whose link is unreadable until then and lasts its full hour', async () => {
    const { email, userId } = await newUser();
    smtp.refusing.add(email);
    await mailVerificationLink(userId);
    for (let count = 0; count < 3; count++) await askForReset(email).then(() => sendAfter());
    for (let count = 0; count < 4; count++) await sendAfter(HOUR / 2).then(removeExpiredAccess);
    expect(await getMailState(userId)).toMatchObject({ lastError: 'mail 451', waitingMessages: 2 });
    const stored = JSON.stringify(await db().mail.findMany());

    smtp.refusing.delete(email);
    await sendAfter(5 * MINUTE);
    expect(smtp.mailsTo(email).map(({ subject }) => subject.split(' ')[0])).toEqual(['Confirm', 'Reset']);
    expect(await getMailState(userId)).toMatchObject({ lastError: null, waitingMessages: 0 });
    const token = tokenOf(smtp.mailsTo(email)[1].link);
    expect(stored).not.toContain(token);
    wait(HOUR - 1);
    expect(await accountToReset(token)).toBeDefined();
    wait(1);
    expect(await accountToReset(token)).toBeUndefined();
  });

  test('a link that a new password has ended is not sent', async () => {
    const { email, sessionId } = await newUser();
    await askForReset(email);
    await changePassword(sessionId, { currentPassword: PASSWORD, newPassword });
    await sendAfter();
    expect(smtp.mailsTo(email)).toEqual([]);
  });

  test('an address that it does not know is given up after six attempts, and holds up no other', async () => {
    const [{ email, userId }, other] = [await newUser(), await newUser()];
    smtp.unknown.add(email);
    await mailVerificationLink(userId);
    await mailedVerificationToken(other);
    const waiting = [];
    while (waiting.length < 5)
      waiting.push((await sendAfter(5 * MINUTE).then(() => getMailState(userId))).waitingMessages);
    expect(waiting).toEqual([1, 1, 1, 1, 0]);
    expect(await getMailState(userId)).toMatchObject({ lastError: 'mail_recipient 550', nextAttemptAt: null });
  });
});

test('changing the password takes the current one, and ends the other sessions and reset links', async () => {
  const { email, userId, sessionId } = await newUser();
  await signIn(email, PASSWORD);
  const token = await mailedResetToken(email);
  expect(await outcome(changePassword(sessionId, { currentPassword: 'a guess', newPassword }))).toBe('wrong_password');
  const changed = await changePassword(sessionId, { currentPassword: PASSWORD, newPassword });
  expect(await db().session.findMany({ where: { userId } })).toMatchObject([{ id: changed.sessionId }]);
  expect(await accountToReset(token)).toBeUndefined();
  expect(await signIn(email, newPassword)).toBe('ok');
});

describe('deleting an account', () => {
  const remove = ({ sessionId }, currentPassword = PASSWORD) => outcome(deleteAccount(sessionId, { currentPassword }));
  const homeOf = async ({ userId }) => (await db().membership.findFirst({ where: { userId } })).workspaceId;
  const join = ({ userId }, workspaceId, role) => db().membership.create({ data: { userId, workspaceId, role } });
  const liveSources = (workspaceId) => db().source.count({ where: { workspaceId, deletedAt: null } });

  test('takes the password, deletes the workspaces that are only theirs, and leaves the others', async () => {
    const [user, other] = [await newUser(), await newUser()];
    const [own, shared] = [await homeOf(user), await homeOf(other)];
    await join(user, shared, 'owner');
    expect([await remove(user, 'a guess'), await remove(user)]).toEqual(['wrong_password', 'ok']);

    expect([await liveSources(own), await liveSources(shared)]).toEqual([0, 1]);
    expect(await db().auditEntry.count({ where: { workspaceId: shared, action: 'member.leave' } })).toBe(1);
    expect(await userOfSession(user.sessionId)).toBeUndefined();
    expect(await outcome(newUser(visitor(), user.email))).toBe('ok');
  });

  test('the only owner of a shared workspace is refused, even when two owners go at once', async () => {
    const [first, second, member] = [await newUser(), await newUser(), await newUser()];
    const shared = await homeOf(first);
    await join(member, shared, 'member');
    await expect(deleteAccount(first.sessionId, { currentPassword: PASSWORD })).rejects.toThrow(
      `You are the only owner of ${first.email.split('@')[0]}`,
    );
    await join(second, shared, 'owner');
    expect((await Promise.all([remove(first), remove(second)])).sort()).toEqual(['last_owner_of_shared', 'ok']);
    expect(await liveSources(shared)).toBe(1);
  });
});

describe('limits', () => {
  test('one network gets ten guesses at an address, with or without an account, and the owner gets in from another', async () => {
    const { email } = await newUser();
    const stranger = visitor();
    for (const address of [email, newAddress()]) {
      const guesses = await times(12, () => signIn(address, 'a guess', stranger));
      expect(guesses.sort()).toEqual([...Array(2).fill('too_many_attempts'), ...Array(10).fill('wrong_credentials')]);
    }
    expect([await signIn(email, PASSWORD, stranger), await signIn(email, PASSWORD)]).toEqual([
      'too_many_attempts',
      'ok',
    ]);
    wait(15 * MINUTE);
    for (let again = 0; again < 11; again++) expect(await signIn(email, PASSWORD, stranger)).toBe('ok');
  });

  test('when many networks have used up the guesses, the owner gets in by a known browser or a reset', async () => {
    const [{ email, browserProof }, other] = [await newUser(), await newUser()];
    await times(60, () => countAttempt('guessesAtAddress', email));
    expect(await signIn(email, PASSWORD)).toBe('too_many_attempts');
    expect(await signIn(email, PASSWORD, visitor({ browserProof: other.browserProof }))).toBe('too_many_attempts');
    expect(await signIn(email, 'a guess', visitor({ browserProof }))).toBe('wrong_credentials');
    expect(await signIn(email, PASSWORD, visitor({ browserProof }))).toBe('ok');

    const reset = await resetPassword({ token: await mailedResetToken(email), newPassword });
    expect(await signIn(email, newPassword, visitor({ browserProof }))).toBe('too_many_attempts');
    expect(await signIn(email, newPassword, visitor(reset))).toBe('ok');
  });

  test.each([
    ['sign-ups', 'signUpsOfNetwork', 30, (from) => outcome(newUser(from))],
    ['sign-ins', 'signInsOfNetwork', 200, async (from) => signIn((await newUser()).email, PASSWORD, from)],
    ['resets', 'resetsOfNetwork', 20, (from) => outcome(requestReset({ email: newAddress() }, from))],
  ])("a network's %s are limited", async (_, name, limit, attempt) => {
    const from = visitor();
    for (let used = 1; used < limit; used++) await countAttempt(name, from.network);
    expect([await attempt(from), await attempt(from)]).toEqual(['ok', 'too_many_attempts']);
  });

  test('a flood of passwords to hash is refused instead of queued', async () => {
    const outcomes = await times(500, () => outcome(hashPassword(PASSWORD)));
    expect(new Set(outcomes)).toEqual(new Set(['ok', 'overloaded']));
    expect(outcomes.filter((result) => result === 'ok').length).toBeLessThanOrEqual(52);
  });
});

describe('sign-in providers', () => {
  const claimsOf = (email, email_verified) => ({
    issuer: 'https://id.example',
    subject: randomUUID(),
    email,
    email_verified,
  });
  const userOf = async (claims) => (await userOfSession(await signInWithIdentity(claims, visitor()))).userId;

  test.each([
    [true, true, 'ok'],
    [true, 'true', 'ok'],
    [true, false, 'provider_not_connected'],
    [true, 'false', 'provider_not_connected'],
    [true, undefined, 'provider_not_connected'],
    [false, true, 'provider_not_connected'],
    [false, false, 'provider_not_connected'],
  ])('an address verified here (%j) and there (%j) gives: %s', async (isVerified, claim, expected) => {
    const user = await newUser();
    if (isVerified) await verifyAddress(user.userId, await mailedVerificationToken(user));
    const signedIn = userOf(claimsOf(user.email.toUpperCase(), claim));
    expect(await outcome(signedIn)).toBe(expected);
    if (expected === 'ok') expect(await signedIn).toBe(user.userId);
  });

  test.each([
    ['https://accounts.google.com', 'gmail.com', undefined, true],
    ['https://accounts.google.com', 'example.com', 'example.com', true],
    ['https://accounts.google.com', 'example.com', undefined, false],
    ['https://accounts.google.com', 'notgmail.com', '', false],
    ['https://Accounts.Google.com/', 'example.com', undefined, false],
    ['https://github.com', 'example.com', undefined, false],
    ['https://github.example.com', 'example.com', undefined, true],
  ])('%s vouches for a verified address at %s, with the hosted domain %j: %s', async (issuer, domain, hd, vouches) => {
    const claims = () => ({ ...claimsOf(`${randomUUID()}@${domain}`, true), issuer, hd });
    const returning = claims();
    const user = await newUser(visitor(), returning.email);
    await verifyAddress(user.userId, await mailedVerificationToken(user));
    expect(await outcome(userOf(returning))).toBe(vouches ? 'ok' : 'provider_not_connected');
    expect(await getAccount(await userOf(claims()))).toMatchObject({ isVerified: vouches });

    await connectIdentity(returning, user.userId, user.sessionId);
    expect(await userOf(returning)).toBe(user.userId);
  });

  test('a returning identity confirms the address once its provider vouches for that very address', async () => {
    const claims = claimsOf(newAddress(), false);
    const isConfirmedAfter = async (more) => (await getAccount(await userOf({ ...claims, ...more }))).isVerified;
    expect(await isConfirmedAfter({})).toBe(false);
    expect(await isConfirmedAfter({ email: undefined })).toBe(false);
    expect(await isConfirmedAfter({ email: newAddress(), email_verified: true })).toBe(false);
    expect(await isConfirmedAfter({ email_verified: true })).toBe(true);
  });

  test('a look-alike address, or the same subject at another issuer, does not get in', async () => {
    const claims = claimsOf('kate@example.com', true);
    const userId = await userOf(claims);
    expect(await outcome(userOf(claimsOf('\u212Aate@example.com', true)))).toBe('provider_not_connected');
    expect(await userOf({ ...claims, email: newAddress() })).toBe(userId);
    expect(await userOf({ ...claims, email: newAddress(), issuer: 'https://other.example' })).not.toBe(userId);
  });

  test("whoever signed up with someone else's address has no way in once its owner resets the password", async () => {
    const { email, userId, sessionId } = await newUser();
    const squatter = claimsOf(email, false);
    await connectIdentity(squatter, userId, sessionId);
    expect(await userOf(squatter)).toBe(userId);

    const token = await mailedResetToken(email);
    expect(await accountToReset(token)).toMatchObject({ isUnverified: true });
    await resetPassword({ token, newPassword });
    expect([await outcome(userOf(squatter)), await signIn(email, PASSWORD)]).toEqual([
      'provider_not_connected',
      'wrong_credentials',
    ]);
    expect(await userOf(claimsOf(email, true))).toBe(userId);
  });

  test('an old session cannot add a way in: no other address, no unverified one, and no first password', async () => {
    const email = newAddress();
    const sessionId = await signInWithIdentity(claimsOf(email, true), visitor());
    const { userId } = await userOfSession(sessionId);
    wait(HOUR);
    expect(await outcome(connectIdentity(claimsOf(newAddress(), true), userId, sessionId))).toBe(
      'provider_other_account',
    );
    expect(await outcome(connectIdentity(claimsOf(email, false), userId, sessionId))).toBe('sign_in_again');
    expect(await outcome(changePassword(sessionId, { currentPassword: '', newPassword }))).toBe('sign_in_again');
    expect(await signIn(email, PASSWORD)).toBe('wrong_credentials');

    await changePassword(await signInWithIdentity(claimsOf(email, true), visitor()), {
      currentPassword: '',
      newPassword,
    });
    expect(await signIn(email, newPassword)).toBe('ok');
  });

  test('a closed sign-up keeps newcomers out by either way, and lets users in', async () => {
    const claims = claimsOf(newAddress(), true);
    const userId = await userOf(claims);
    settings().RELEVO_SIGN_UP = 'closed';
    onTestFinished(() => void (settings().RELEVO_SIGN_UP = 'open'));
    for (const attempt of [
      () => newUser(),
      () => newUser(visitor(), claims.email),
      () => userOf(claimsOf(newAddress(), true)),
      () => userOf(claimsOf(claims.email, false)),
    ])
      expect(await outcome(attempt())).toBe('sign_up_closed');
    expect(await userOf(claims)).toBe(userId);
  });
});

test('expired sessions, links and counts are removed, and live ones kept', async () => {
  await mailedResetToken((await newUser()).email);
  wait(31 * DAY);
  await mailedResetToken((await newUser()).email);
  while (await removeExpiredAccess());
  expect([await db().session.count(), await db().accountToken.count(), await db().rateLimit.count()]).toEqual([
    1, 1, 3,
  ]);
});
