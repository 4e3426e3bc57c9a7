import { z } from 'zod';
import { transaction, type Database, type Prisma } from '../platform/database';
import { Refusal } from '../platform/errors';
import { newId } from '../platform/ids';
import { lineOfText, parseInput } from '../platform/input';
import { insertSource } from '../sources/create-source';
import { hashPassword, passwordSchema } from './passwords';

export const emailSchema = lineOfText(254)
  .normalize()
  .toLowerCase()
  .regex(/^[^\s@<>,;"]+@[^\s@<>,;"]+\.[^\s@<>,;"]+$/, { error: 'name@example.com' });

export const createAccountInput = z.strictObject({ email: emailSchema, password: passwordSchema });

type NewAccount = { userId: string; workspaceId: string };

/** A user with a workspace of their own, which already has an OmniBuy source. */
export async function insertAccount(user: Omit<Prisma.UserCreateManyInput, 'id'>, tx: Database): Promise<NewAccount> {
  const userId = newId('usr');
  const workspaceId = newId('ws');
  const { count } = await tx.user.createMany({ data: { id: userId, ...user }, skipDuplicates: true });
  if (count === 0) throw new Refusal(409, 'email_taken', { field: 'email' });
  const name = user.email.slice(0, user.email.indexOf('@'));
  await tx.workspace.create({ data: { id: workspaceId, name, memberships: { create: { userId, role: 'owner' } } } });
  await insertSource({ workspaceId }, newId('src'), { name: 'OmniBuy' }, tx);
  return { userId, workspaceId };
}

/** For the operator, whom neither limits nor a closed sign-up hold back. */
export async function createAccount(input: z.input<typeof createAccountInput>): Promise<NewAccount> {
  const { email, password } = parseInput(createAccountInput, input);
  const passwordHash = await hashPassword(password);
  return transaction((tx) => insertAccount({ email, passwordHash }, tx));
}
