import { hash, verify } from '@node-rs/argon2';
import { z } from 'zod';

export const passwordSchema = z.string().min(8).max(1000);

// The same password can be typed as different code points, as with an accent.
const normalized = (password: string): string => password.normalize('NFKC');

/** argon2id with 19 MiB, two passes and one lane, which are the library's defaults. */
export function hashPassword(password: string): Promise<string> {
  return hash(normalized(password));
}

export function isPassword(passwordHash: string, password: string): Promise<boolean> {
  return verify(passwordHash, normalized(password));
}
