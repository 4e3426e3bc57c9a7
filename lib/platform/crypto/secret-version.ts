import { createHmac } from 'node:crypto';
import { keys } from './keys';

/** Stands in for a secret on a page: it changes when the secret does, and tells nothing else about it. */
export type SecretVersion = { version: string };

export function versionOf(secret: string, ownerId: string): SecretVersion {
  const hmac = createHmac('sha256', keys().RELEVO_ENCRYPTION_KEY).update(`version\n${ownerId}\n${secret}`);
  return { version: hmac.digest('hex').slice(0, 16) };
}
