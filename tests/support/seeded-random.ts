import { hash } from 'node:crypto';

/** Like `Math.random`, but the same for the same seed. */
export function seededRandom(seed = process.env.TEST_SEED ?? 1) {
  let count = 0;
  return () => hash('sha1', `${seed} ${count++}`, 'buffer').readUInt32BE() / 2 ** 32;
}
