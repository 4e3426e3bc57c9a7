import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { until } from './until';

/**
 * A mail server on loopback. `env` points Relevo at it. It answers with 451 while `isRefusing` is set, or to an address in
 * `refusing`, and with 550 to one in `unknown`. `options` are smtp-server's own.
 */
export async function startSmtpServer(options = {}) {
  const failure = (responseCode) => Object.assign(new Error('Not now'), { responseCode });
  const server = new SMTPServer({
    disabledCommands: ['AUTH', 'STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 1,
    ...options,
    onRcptTo: ({ address }, _, done) => done(smtp.unknown.has(address) ? failure(550) : undefined),
    async onData(stream, { envelope, secure, user }, done) {
      // A Relevo that is stopped can leave a mail half sent.
      const mail = await simpleParser(stream).catch((error) => void done(error));
      if (!mail) return;
      const { subject, text, html, from, headers } = mail;
      const to = envelope.rcptTo.map(({ address }) => address);
      if (smtp.isRefusing || smtp.refusing.has(to[0])) return done(failure(451));
      const link = text?.match(/https?:\/\/\S+/)?.[0];
      smtp.mails.push({ to, from: from.value[0], subject, text, html, headers, link, secure, user });
      done();
    },
  });
  // A Relevo that is killed leaves its connection broken.
  server.on('error', () => undefined);
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const smtp = {
    env: { SMTP_URL: `smtp://127.0.0.1:${server.server.address().port}`, MAIL_FROM: 'Relevo <relevo@example.com>' },
    isRefusing: false,
    refusing: new Set(),
    unknown: new Set(),
    mails: [],
    mailsTo: (address) => smtp.mails.filter(({ to }) => to.includes(address)),
    /** Waits for the nth mail to this address, and returns it. */
    mailTo: (address, nth = 1) => until(() => smtp.mailsTo(address)[nth - 1]),
    close: () => new Promise((resolve) => server.close(resolve)),
  };
  return smtp;
}
