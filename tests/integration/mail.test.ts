import { afterAll, beforeAll, expect, test } from 'vitest';
import { translatorFor } from '@/lib/i18n/translator';
import { sendMail } from '@/lib/platform/mail';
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
