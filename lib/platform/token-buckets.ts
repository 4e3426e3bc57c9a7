import { LRUCache } from 'lru-cache';

/** A rate limit for each key, kept in this instance's memory. A full bucket holds one second's worth. */
export class TokenBuckets {
  private readonly buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 100_000 });

  /** Takes a token if there is one. */
  take(key: string, perSecond: number, now: number = Date.now()): boolean {
    let bucket = this.buckets.get(key);
    if (!bucket) this.buckets.set(key, (bucket = { tokens: perSecond, at: now }));
    bucket.tokens = Math.min(perSecond, bucket.tokens + (Math.max(0, now - bucket.at) * perSecond) / 1000);
    bucket.at = now;
    if (bucket.tokens < 1) return false;
    bucket.tokens--;
    return true;
  }
}
