import { z } from 'zod';
import { db } from '../platform/database';
import { emailSchema } from './create-account';
import { hashPassword, isPassword } from './passwords';

export const credentialsInput = z.object({ email: emailSchema, password: z.string().min(1).max(1000) });

/** The user's id, if the password is theirs. */
export async function checkCredentials({
  email,
  password,
}: z.output<typeof credentialsInput>): Promise<string | undefined> {
  const user = await db().user.findUnique({ where: { email } });
  if (user?.passwordHash) return (await isPassword(user.passwordHash, password)) ? user.id : undefined;
  // Hashing costs what verifying does, so the time taken does not tell who has an account.
  await hashPassword(password);
  return undefined;
}
