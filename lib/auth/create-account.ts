import { z } from 'zod';
import { transaction } from '../platform/database';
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

/** A user with a workspace of their own, which already has an OmniBuy source. */
export async function createAccount(
  input: z.input<typeof createAccountInput>,
): Promise<{ userId: string; workspaceId: string }> {
  const { email, password } = parseInput(createAccountInput, input);
  const passwordHash = await hashPassword(password);
  const userId = newId('usr');
  const workspaceId = newId('ws');

  await transaction(async (tx) => {
    const { count } = await tx.user.createMany({ data: { id: userId, email, passwordHash }, skipDuplicates: true });
    if (count === 0) throw new Refusal(409, 'email_taken', { field: 'email' });
    const name = email.slice(0, email.indexOf('@'));
    await tx.workspace.create({ data: { id: workspaceId, name, memberships: { create: { userId, role: 'owner' } } } });
    await insertSource({ workspaceId }, newId('src'), { name: 'OmniBuy' }, tx);
  });
  return { userId, workspaceId };
}
