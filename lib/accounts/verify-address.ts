import { db, transaction } from '../platform/db/database';
import { RequestError } from '../platform/errors';
import { findLink, mailLink, requireMail, spendLink } from './account-links';
import { countAttempt } from './limits';

export async function mailVerificationLink(userId: string, locale?: string): Promise<void> {
  requireMail();
  const user = await db().user.findUniqueOrThrow({ where: { id: userId } });
  if (user.verifiedAt) return;
  await countAttempt('verificationsOfUser', userId);
  await mailLink(user, 'verify', locale ?? user.locale);
}

export async function isVerificationLink(userId: string, token: string): Promise<boolean> {
  return (await findLink(token, ['verify']))?.userId === userId;
}

/** Takes both the link and the session. By the link alone, an address's owner could vouch for a stranger's account. */
export async function verifyAddress(userId: string, token: string): Promise<void> {
  const link = await findLink(token, ['verify']);
  if (link?.userId !== userId) throw new RequestError(410, 'link_expired');
  await transaction(async (tx) => {
    await tx.user.update({ where: { id: userId }, data: { verifiedAt: new Date() } });
    await spendLink(link, tx);
    await tx.accountToken.deleteMany({ where: { userId, purpose: 'verify' } });
  });
}
