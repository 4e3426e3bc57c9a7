import { z } from 'zod';
import { db, transaction } from '../platform/db/database';
import { RequestError } from '../platform/errors';
import { emailSchema, parseInput } from '../platform/input';
import {
  createLink,
  findLink,
  mailLink,
  requireMail,
  spendLink,
  type AccountLink,
  type Purpose,
} from './account-links';
import { browserProof } from './known-browser';
import { countAttempt } from './limits';
import { hashPassword, passwordSchema } from './passwords';
import { beginReview } from './review/begin-review';
import { startSession } from './sessions';
import type { Admission, Visitor } from './visitor';

const RESETS: Purpose[] = ['reset', 'operatorReset'];
const addressInput = z.object({ email: emailSchema });
const resetInput = z.object({ token: z.string(), newPassword: passwordSchema });

/** Returns the part that depends on who has an account. Run it after answering, so that the time taken tells nothing. */
export async function requestReset(
  input: z.input<typeof addressInput>,
  { network, locale }: Visitor,
): Promise<() => Promise<void>> {
  requireMail();
  const { email } = parseInput(addressInput, input);
  await countAttempt('resetsOfNetwork', network);
  await countAttempt('resetsOfAddress', email);
  return async () => {
    const user = await db().user.findUnique({ where: { email } });
    if (user) await mailLink(user, 'reset', locale);
  };
}

export async function operatorResetLink(input: z.input<typeof addressInput>): Promise<AccountLink> {
  const user = await db().user.findUnique({ where: parseInput(addressInput, input) });
  if (!user) throw new RequestError(404, 'no_such_account');
  const { url, expiresAt } = await createLink(user.id, 'operatorReset');
  return { url, expiresAt };
}

/** The account that a link resets, while the link is good. */
export async function accountToReset(token: string): Promise<{ email: string; isUnverified: boolean } | undefined> {
  const link = await findLink(token, RESETS);
  return link ? { email: link.user.email, isUnverified: !link.user.verifiedAt } : undefined;
}

/** Closes every other way into the account: sessions, links and sign-in providers. An unconfirmed one gets a review. */
export async function resetPassword(input: z.input<typeof resetInput>): Promise<Admission> {
  const { token, newPassword } = parseInput(resetInput, input);
  const link = await findLink(token, RESETS);
  if (!link) throw new RequestError(410, 'link_expired');
  const { userId, user, purpose } = link;
  const passwordHash = await hashPassword(newPassword);
  const verifiedAt = purpose === 'reset' && !user.verifiedAt ? new Date() : undefined;

  return transaction(async (tx) => {
    await tx.user.updateMany({ where: { id: userId }, data: { passwordHash, verifiedAt } });
    await spendLink(link, tx);
    await tx.accountToken.deleteMany({ where: { userId } });
    await tx.identity.deleteMany({ where: { userId } });
    await tx.session.deleteMany({ where: { userId } });
    if (!user.verifiedAt) await beginReview({ userId, email: user.email }, tx);
    return { userId, sessionId: await startSession(userId, tx), browserProof: browserProof(passwordHash) };
  });
}
