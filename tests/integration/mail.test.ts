import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { translatorFor } from '@/lib/i18n/translator';
import { mailFailureOf, sendMail } from '@/lib/platform/mail';
import { settings } from '@/lib/platform/settings';
import { certificateAuthority } from '../support/certificates';
import { startSmtpServer } from '../support/smtp-server';

let smtp;
beforeAll(async () => Object.assign(process.env, (smtp = await startSmtpServer()).env));
afterAll(() => smtp.close());

test("users' text stays text in a mail's subject and body", async () => {
  const text = '<b>ñ</b>\n.\nMAIL FROM:<other@example.com>\n';
  await sendMail({ to: 'ana@example.com', subject: 'Año\r\nBcc: other@example.com =?utf-8?B?eA==?=', text });
  const mail = await smtp.mailTo('ana@example.com');
  expect(mail).toMatchObject({ to: ['ana@example.com'], from: { address: 'relevo@example.com' }, text, html: false });
  expect(mail.subject).toMatch(/^Año Bcc: other@example.com .*eA==/);
  expect(mail.headers.has('bcc')).toBe(false);
});

test('an address is never read as a list of recipients', async () => {
  await sendMail({ to: 'one@example.com, two@example.com', subject: 'Hi', text: 'Hi' }).catch(() => undefined);
  expect(smtp.mailsTo('two@example.com')).toEqual([]);
});

test('a mail that the server refuses is an error', async () => {
  smtp.isRefusing = true;
  await expect(sendMail({ to: 'ana@example.com', subject: 'Hi', text: 'Hi' })).rejects.toThrow('451');
});

test("a mail is worded in the recipient's language, or else in English", () => {
  expect(translatorFor('es-MX')('errors.wrong_credentials')).toContain('contraseña');
  expect(translatorFor('fr')('errors.wrong_credentials')).toContain('password');
});

describe('with TLS and a login', () => {
  const PASSWORD = 'p@ss:w/rd %41ñ';
  const authority = certificateAuthority();
  afterAll(authority.remove);

  /** Starts a server that takes mail only after a login over TLS, and sends it one. */
  async function sendThrough(scheme, { certificate, password = PASSWORD, options, query } = {}) {
    const passwords = [];
    const server = await startSmtpServer({
      ...authority.issue(certificate),
      secure: scheme === 'smtps',
      disabledCommands: [],
      onAuth({ username, password }, _, done) {
        passwords.push(password);
        done(password === PASSWORD ? null : new Error('Wrong password'), { user: username });
      },
      ...options,
    });
    const trust = new URLSearchParams({
      'tls.ca': readFileSync(authority.file),
      'tls.servername': 'localhost',
      ...query,
    });
    const login = `${scheme}://shop%40example.com:${encodeURIComponent(password)}@`;
    settings().SMTP_URL = `${server.env.SMTP_URL.replace('smtp://', login)}?${trust}`;
    onTestFinished(() => ((settings().SMTP_URL = smtp.env.SMTP_URL), server.close()));
    const failure = await sendMail({ to: 'ana@example.com', subject: 'Hi', text: 'Hi' }).catch(mailFailureOf);
    return { failure, passwords, mails: server.mails };
  }

  describe.each(['smtps', 'smtp'])('%s://', (scheme) => {
    test('logs in and sends, encrypted', async () => {
      expect(await sendThrough(scheme)).toMatchObject({
        failure: undefined,
        mails: [{ secure: true, user: 'shop@example.com', subject: 'Hi' }],
      });
    });

    test('names a wrong password, which may be fixed before the next attempt', async () => {
      expect(await sendThrough(scheme, { password: 'wrong' })).toMatchObject({
        failure: { error: 'mail_login', statusCode: 535, isPermanent: false },
        mails: [],
      });
    });

    test.each([{ isSelfSigned: true }, { name: 'other.example' }])(
      'gives no password to the certificate %j',
      async (certificate) => {
        expect(await sendThrough(scheme, { certificate })).toMatchObject({
          failure: { error: 'mail_tls' },
          passwords: [],
        });
      },
    );
  });

  test('a server that hides STARTTLS gets no password where TLS is required', async () => {
    const options = { disabledCommands: ['STARTTLS'], allowInsecureAuth: true };
    expect(await sendThrough('smtp', { options, query: { requireTLS: 'true' } })).toMatchObject({
      failure: { error: 'mail_tls' },
      passwords: [],
    });
  });
});
