import { decrypt } from '../platform/crypto/encryption';
import { db, Prisma, type Row } from '../platform/db/database';
import { DAY, MINUTE, SECOND } from '../platform/duration';
import { log } from '../platform/log';
import { mailFailureOf, sendMail, type Mail, type MailFailure } from '../platform/mail';
import { lastResultOf } from './sending-state';
import { sendInOrder, type Sending } from './send-in-order';

/** Short, since someone is waiting for the link. */
const FIRST_DELAYS = [5 * SECOND, 15 * SECOND, 30 * SECOND, MINUTE, 2 * MINUTE];
const LATER_DELAY = 5 * MINUTE;
const MOST_RETRIES = FIRST_DELAYS.length + DAY / LATER_DELAY;

function retryAt(attempts: number, failure: MailFailure | undefined): number | null {
  if (attempts >= (failure?.isPermanent ? FIRST_DELAYS.length : MOST_RETRIES)) return null;
  return Date.now() + (FIRST_DELAYS[attempts] ?? LATER_DELAY);
}

/** A mail says how long its link works, which must be true however long it has waited, also behind another. */
async function renewTokens(recipient: string): Promise<void> {
  await db().$executeRaw`
    UPDATE account_tokens SET expires_at = ${new Date()}::timestamp + token_seconds * interval '1 second'
    FROM mails WHERE token_hash = hash AND hash = ANY(ARRAY(
      SELECT hash FROM account_tokens JOIN mails ON token_hash = hash WHERE recipient = ${recipient}
      FOR NO KEY UPDATE OF account_tokens SKIP LOCKED))`;
}

async function deliver({ id, recipient, content }: Row.Mail): Promise<void> {
  await renewTokens(recipient);
  await sendMail(JSON.parse(decrypt(content, id)) as Mail);
}

async function send(id: string): Promise<Sending | undefined> {
  const mail = await db().mail.findUnique({ where: { id } });
  if (!mail) return undefined;
  const { purpose, userId, invitationId } = mail;
  const failure = await deliver(mail).then(
    () => undefined,
    (error: unknown) => (log().error({ error, purpose, userId }, 'A mail could not be sent'), mailFailureOf(error)),
  );
  return {
    error: failure?.error ?? null,
    retryAt: (attempts) => retryAt(attempts, failure),
    async record(isGivenUp) {
      if (isGivenUp) log().error({ purpose, userId }, 'A mail was given up');
      const data = lastResultOf(failure);
      if (userId) await db().user.updateMany({ where: { id: userId }, data });
      if (invitationId) await db().invitation.updateMany({ where: { id: invitationId }, data });
    },
  };
}

/** Kinds of mail take turns, so that no reset waits behind a thousand invitations. Returns whether there may be more. */
export function sendMails(): Promise<boolean> {
  return sendInOrder({ table: 'mails', turn: Prisma.sql`message.purpose`, send });
}
