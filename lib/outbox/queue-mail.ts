import { encrypt } from '../platform/crypto/encryption';
import type { Database, Row } from '../platform/db/database';
import type { Mail } from '../platform/mail';
import { newMessage } from './outbox-table';

/** `purpose` is for the log. The mail ends with the user, invitation or token that it names. */
type About = { purpose: string } & Partial<Pick<Row.Mail, 'userId' | 'invitationId' | 'tokenHash' | 'tokenSeconds'>>;

/** Stores a mail with the change that it tells of. Ask `isMailConfigured` first, and call `requestJobs` after the commit. */
export async function queueMail(mail: Mail, about: About, tx: Database): Promise<void> {
  // An invitation waits behind no other mail. Its sender sees how it fares, and could tell that the address has an account.
  const message = await newMessage('mails', about.invitationId ?? mail.to, tx);
  await tx.mail.createMany({ data: { ...message, ...about, content: encrypt(JSON.stringify(mail), message.id) } });
}
