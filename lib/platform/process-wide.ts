/**
 * One value for the whole process, made on first use. The command line and Next.js each bundle their own copy of `lib/`,
 * so a module-level variable would exist more than once.
 */
export function processWide<Value>(name: string, create: () => Value): () => Value {
  const key = Symbol.for(`relevo.${name}`);
  const shared = globalThis as Record<symbol, Value | undefined>;
  return () => (shared[key] ??= create());
}
