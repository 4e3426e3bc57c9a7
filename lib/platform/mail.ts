import { createTransport } from 'nodemailer';
import { SECOND } from './duration';
import { isLoopbackUrl } from './http/loopback';
import { settings } from './settings';

/** Plain text only, so that nothing a user wrote can become markup. */
export type Mail = { to: string; subject: string; text: string };

export const isMailConfigured = (): boolean => !!settings().SMTP_URL;

/** nodemailer reads its options from the address's query, where the operator's own come first. */
function withDefaults(smtpUrl: string): string {
  const url = new URL(smtpUrl);
  const defaults = {
    // Otherwise whoever is in between can hide STARTTLS, and read the password and the reset links.
    requireTLS: !isLoopbackUrl(smtpUrl),
    dnsTimeout: 5 * SECOND,
    connectionTimeout: 10 * SECOND,
    greetingTimeout: 10 * SECOND,
    socketTimeout: 15 * SECOND,
  };
  for (const [name, value] of Object.entries(defaults)) {
    if (!url.searchParams.has(name)) url.searchParams.set(name, String(value));
  }
  return url.href;
}

/** Resolves once the server has accepted the mail, and rejects if it has not. Call it only from a queue. */
export async function sendMail({ to, subject, text }: Mail): Promise<void> {
  const { SMTP_URL, MAIL_FROM } = settings();
  if (!SMTP_URL) throw new Error('Mail is not configured.');
  await createTransport(withDefaults(SMTP_URL)).sendMail({
    from: MAIL_FROM,
    // As an object, since a string would be read as a list of recipients.
    to: { name: '', address: to },
    // A mail reader would decode "=?" as the start of other text.
    subject: subject.replace(/\p{Cc}+/gu, ' ').replaceAll('=?', '= ?'),
    text,
    headers: { 'Auto-Submitted': 'auto-generated' },
  });
}

export const MAIL_CAUSES = ['mail', 'mail_connection', 'mail_tls', 'mail_login', 'mail_recipient'] as const;
type MailCause = (typeof MAIL_CAUSES)[number];

/** `isPermanent` if the server refused this address or this mail for good. Any other failure is the operator's to fix. */
export type MailFailure = { error: MailCause; statusCode?: number; isPermanent: boolean };

/** nodemailer's additions to an error. `command` is the step of the dialogue that failed. */
type SmtpError = Error & { code?: string; command?: string; responseCode?: number };

function causeOf({ code, command, message }: SmtpError): MailCause {
  if (code === 'EAUTH') return 'mail_login';
  // A failed handshake comes as an error of the socket, whose own code nodemailer overwrites.
  if (code === 'ETLS' || (code === 'ESOCKET' && /certificate|ssl|tls/i.test(message))) return 'mail_tls';
  if (command === 'RCPT TO') return 'mail_recipient';
  return command === 'CONN' ? 'mail_connection' : 'mail';
}

/** What users may know of an error of `sendMail`. The server's own words can name the operator's hosts and accounts. */
export function mailFailureOf(thrown: unknown): MailFailure {
  const { command, responseCode = 0 } = thrown as SmtpError;
  const isPermanent = responseCode >= 500 && (command === 'RCPT TO' || command === 'DATA');
  return { error: causeOf(thrown as SmtpError), statusCode: responseCode || undefined, isPermanent };
}
