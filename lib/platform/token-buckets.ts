import { LRUCache } from 'lru-cache';

/** A rate limit for each key, kept in this instance's memory. A full bucket holds one second's worth, or `burst`. */
export class TokenBuckets {
  private readonly buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 100_000 });

  /** Takes `cost` tokens if there is at least one. The rest is owed. */
  take(key: string, perSecond: number, now: number = Date.now(), { burst = perSecond, cost = 1 } = {}): boolean {
    let bucket = this.buckets.get(key);
    if (!bucket) this.buckets.set(key, (bucket = { tokens: burst, at: now }));
    bucket.tokens = Math.min(burst, bucket.tokens + (Math.max(0, now - bucket.at) * perSecond) / 1000);
    bucket.at = now;
    if (bucket.tokens < 1) return false;
    bucket.tokens -= cost;
    return true;
  }
}
