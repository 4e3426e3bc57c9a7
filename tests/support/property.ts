import fc from 'fast-check';

/** Seeded, so that a failure repeats. TEST_SEED tries other cases. */
fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 1), numRuns: 300 });

export { fc };

/** Checks that the last argument holds for values from the arbitraries before it. */
export function forAll(...given) {
  const check = given.pop();
  return fc.assert(fc.asyncProperty(...given, async (...values) => void (await check(...values))));
}
