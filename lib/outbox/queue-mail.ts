import { encrypt } from '../platform/crypto/encryption';
import type { Database, Row } from '../platform/db/database';
import type { Mail } from '../platform/mail';
import { newMessage } from './outbox-table';

/** `purpose` is for the log. The mail ends with the user, invitation or token that it names. */
type About = { purpose: string } & Partial<Pick<Row.Mail, 'userId' | 'invitationId' | 'tokenHash' | 'tokenSeconds'>>;

/** Stores a mail with the change that it tells of. Ask `isMailConfigured` first, and call `requestJobs` after the commit. */
export async function queueMail({ to, ...content }: Mail, about: About, tx: Database): Promise<void> {
  const message = await newMessage('mails', to, tx);
  await tx.mail.createMany({ data: { ...message, ...about, content: encrypt(JSON.stringify(content), message.id) } });
}
