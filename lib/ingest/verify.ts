import { decompressedBody, encodingsOf } from '../payloads/content-encoding';
import type { Message } from '../payloads/message';
import { decrypt } from '../platform/crypto/encryption';
import { previousSecretsOf } from '../platform/crypto/rotating-secret';
import { giveWay, LARGE_BODY_BYTES } from '../platform/large-bodies';
import { TokenBuckets } from '../platform/token-buckets';
import type { Verdict } from '../providers/provider';
import { providerOf } from '../providers/providers';
import type { Route } from '../sources/route';
import { bodyLimitOf } from './body-limit';

type SourceVerdict = Verdict | 'signature_previous_secret';

const MIB = 2 ** 20;

// A body is decompressed before its sender is known. It may always grow by this factor, which keeps the work in
// proportion to the upload. Further bytes come out of the workspace's allowance.
const FREE_GROWTH = 16;
const BYTES_PER_SECOND = 4 * MIB;
const BYTES_AT_ONCE = 32 * MIB;
const allowances = new TokenBuckets();

function decompressed(route: Route, message: Message): Buffer | undefined {
  if (encodingsOf(message).length === 0) return undefined;
  const take = (cost: number): boolean =>
    allowances.take(route.workspaceId, BYTES_PER_SECOND, Date.now(), { burst: BYTES_AT_ONCE, cost });
  const free = Math.max(1, FREE_GROWTH * message.body.length);
  const limit = Math.min(bodyLimitOf(providerOf(route)), take(0) ? Infinity : free);
  const body = decompressedBody(message, limit);
  if (body === 'unknown_encoding') return undefined;
  // A failure may have come at the last byte.
  take(Math.max(0, (Buffer.isBuffer(body) ? body.length : limit) - free));
  return Buffer.isBuffer(body) ? body : undefined;
}

const byCurrentSecret = (route: Route, message: Message): Verdict =>
  providerOf(route).verify(message, decrypt(route.secret, route.id));

async function byPreviousSecrets(route: Route, message: Message, receivedAt: number): Promise<SourceVerdict> {
  const provider = providerOf(route);
  let hasExpired = false;
  for (const { secret, expiresAt } of previousSecretsOf(route)) {
    if (message.body.length > LARGE_BODY_BYTES) await giveWay(message.body.length);
    if (provider.verify(message, decrypt(secret, route.id)) !== 'valid') continue;
    if (receivedAt < expiresAt) return 'valid';
    // Stripe signs with two secrets while it rolls one, so another may still be valid.
    hasExpired = true;
  }
  return hasExpired ? 'signature_previous_secret' : 'signature_wrong';
}

/** Tries the source's secrets on the bytes as they came, and then as they were before compression, which some senders sign. */
export async function verify(route: Route, message: Message, receivedAt: number): Promise<SourceVerdict> {
  let verdict: SourceVerdict = byCurrentSecret(route, message);
  if (verdict === 'signature_wrong') verdict = await byPreviousSecrets(route, message, receivedAt);
  const body = verdict === 'signature_wrong' && decompressed(route, message);
  if (!body) return verdict;

  const plain = { ...message, body };
  verdict = byCurrentSecret(route, plain);
  return verdict === 'signature_wrong' ? byPreviousSecrets(route, plain, receivedAt) : verdict;
}
