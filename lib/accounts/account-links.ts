import { translatorFor } from '../i18n/translator';
import { queueMail } from '../outbox/queue-mail';
import { db, transaction, type Database, type Row } from '../platform/db/database';
import { DAY, HOUR, SECOND } from '../platform/duration';
import { RequestError } from '../platform/errors';
import { hashOfToken, newToken } from '../platform/ids';
import { isMailConfigured } from '../platform/mail';
import { settings } from '../platform/settings';
import { requestJobs } from '../queue/scheduler';
import { lockUser } from '../tenancy/memberships';

const LINKS = {
  verify: { path: '/verify-email', lifetime: DAY },
  reset: { path: '/reset-password', lifetime: HOUR },
  /** Handed over by the operator, so using it does not show whose the address is. */
  operatorReset: { path: '/reset-password', lifetime: DAY },
};
export type Purpose = keyof typeof LINKS;
export type AccountLink = { url: string; expiresAt: Date };

export function requireMail(): void {
  if (!isMailConfigured()) throw new RequestError(409, 'mail_not_set_up');
}

/** Earlier links stay good, or a stranger could spoil each one by asking for another. */
export async function createLink(
  userId: string,
  purpose: Purpose,
  database: Database = db(),
): Promise<AccountLink & { hash: string }> {
  const { path, lifetime } = LINKS[purpose];
  const token = newToken();
  const hash = hashOfToken(token);
  const expiresAt = new Date(Date.now() + lifetime);
  await database.accountToken.createMany({ data: { hash, userId, purpose, expiresAt } });
  return { url: `${settings().RELEVO_URL}${path}?token=${token}`, expiresAt, hash };
}

/** Queues the mail, in the `locale` of the screen on which it was asked for. */
export async function mailLink(
  { id: userId, email }: Row.User,
  purpose: 'verify' | 'reset',
  locale: string,
): Promise<void> {
  const t = translatorFor(locale);
  const { lifetime } = LINKS[purpose];
  await transaction(async (tx) => {
    await lockUser(userId, tx);
    // It replaces those that the server has refused, so that asking three times in an outage brings one mail.
    await tx.mail.deleteMany({ where: { userId, purpose, attempts: { gt: 0 }, leasedUntil: null } });
    const { url, hash } = await createLink(userId, purpose, tx);
    const text = t(`accounts.mail.${purpose}.text`, { url, hours: lifetime / HOUR });
    const mail = { to: email, subject: t(`accounts.mail.${purpose}.subject`), text };
    await queueMail(mail, { purpose, userId, tokenHash: hash, tokenSeconds: lifetime / SECOND }, tx);
  });
  requestJobs();
}

/** Looking does not use a link up. */
export function findLink(token: string, purposes: Purpose[]): Promise<(Row.AccountToken & { user: Row.User }) | null> {
  return db().accountToken.findFirst({
    where: { hash: hashOfToken(token), purpose: { in: purposes }, expiresAt: { gt: new Date() } },
    include: { user: true },
  });
}

/** Of several uses at once, one succeeds. Change the user's row first, so that they take turns. */
export async function spendLink({ hash }: Row.AccountToken, tx: Database): Promise<void> {
  const { count } = await tx.accountToken.deleteMany({ where: { hash } });
  if (count === 0) throw new RequestError(410, 'link_expired');
}
