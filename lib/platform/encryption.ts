import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { keys } from './keys';
import { processWide } from './process-wide';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const cipherKey = processWide('cipherKey', () =>
  Buffer.from(hkdfSync('sha256', keys().RELEVO_ENCRYPTION_KEY, '', 'relevo secrets', 32)),
);

/** The owner's id is authenticated with the text, so a ciphertext copied to another row does not open there. */
export function encrypt(text: string, ownerId: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, cipherKey(), nonce).setAAD(Buffer.from(ownerId));
  return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64url');
}

function open(sealed: string, ownerId: string): string {
  const bytes = Buffer.from(sealed, 'base64url');
  const decipher = createDecipheriv(CIPHER, cipherKey(), bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES })
    .setAAD(Buffer.from(ownerId))
    .setAuthTag(bytes.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
}

const opened = new LRUCache<string, { ownerId: string; text: string }>({ max: 20_000 });

/** Remembered, since every request and every attempt needs a secret. */
export function decrypt(sealed: string, ownerId: string): string {
  const known = opened.get(sealed);
  if (known?.ownerId === ownerId) return known.text;
  const text = open(sealed, ownerId);
  opened.set(sealed, { ownerId, text });
  return text;
}
