import { z } from 'zod';
import { LANGUAGES, negotiateLocale, type Language } from '../i18n/locale';
import { sendingStateOf, WAITING, type SendingState } from '../outbox/sending-state';
import { db, transaction, type Database } from '../platform/db/database';
import { oneOf, parseInput } from '../platform/input';
import { lockUser } from '../tenancy/memberships';

export type Account = { email: string; locale: string; isVerified: boolean; hasPassword: boolean; issuers: string[] };

export async function getAccount(userId: string): Promise<Account> {
  const { email, locale, verifiedAt, passwordHash, identities } = await db().user.findUniqueOrThrow({
    where: { id: userId },
    include: { identities: true },
  });
  const issuers = identities.map(({ issuer }) => issuer);
  return { email, locale, isVerified: !!verifiedAt, hasPassword: !!passwordHash, issuers };
}

/** How the user's mail is faring, but for alerts. Only they may see it, since it tells that the address has an account. */
export async function getMailState(userId: string): Promise<SendingState> {
  const user = await db().user.findUniqueOrThrow({ where: { id: userId } });
  return sendingStateOf(user, await db().mail.aggregate({ where: { userId }, ...WAITING }));
}

const mailLanguageInput = z.object({ locale: oneOf(LANGUAGES) });

export async function getMailLanguage(userId: string, database: Database): Promise<Language> {
  return negotiateLocale((await database.user.findUniqueOrThrow({ where: { id: userId } })).locale).language;
}

/** `beforeChange` runs under the user's lock, and can refuse the change. */
export async function setMailLanguage(
  userId: string,
  input: z.input<typeof mailLanguageInput>,
  beforeChange?: (tx: Database) => Promise<void>,
): Promise<void> {
  const data = parseInput(mailLanguageInput, input);
  await transaction(async (tx) => {
    await lockUser(userId, tx);
    await beforeChange?.(tx);
    await tx.user.update({ where: { id: userId }, data });
  });
}
