/** What a form edits, by the name of its field. */
export type FormValues = Record<string, unknown>;

/** Ticked boxes are a set, and an object's keys come back from the database in another order. */
function canonical(value: unknown): string {
  // JSON would write the NaN of a mistyped number as null, which is an empty field.
  if (typeof value === 'number') return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  if (!Array.isArray(value))
    return `{${canonical(Object.entries(value).map(([key, inner]) => key + canonical(inner)))}}`;
  const items = value.map(canonical);
  return `[${value.some((item) => typeof item === 'object') ? items : [...new Set(items)].sort()}]`;
}

export function isSame(one: unknown, other: unknown): boolean {
  return canonical(one) === canonical(other);
}

/** What the user changed, from the values that the form began with. An undefined value is a field left alone. */
export function changesTo<Wanted extends FormValues>(original: FormValues, wanted: Wanted): Partial<Wanted> {
  const changes = Object.entries(wanted).filter(
    ([name, value]) => value !== undefined && !(name in original && isSame(original[name], value)),
  );
  return Object.fromEntries(changes) as Partial<Wanted>;
}

/** The stored values that these changes would replace unseen. Making the same change twice is no conflict. */
export function conflictsOf(original: FormValues, changes: FormValues, stored: FormValues): FormValues {
  const names = Object.keys(changes).filter(
    (name) => name in original && !isSame(stored[name], original[name]) && !isSame(stored[name], changes[name]),
  );
  return valuesOf(stored, names);
}

export function valuesOf<Values extends FormValues>(all: Values, names: readonly (keyof Values)[]): FormValues {
  return Object.fromEntries(names.map((name) => [name, all[name] ?? null]));
}
