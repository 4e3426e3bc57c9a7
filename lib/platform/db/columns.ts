type Value = string | number | boolean | null | undefined;

export type RowOf<Table> = Table extends Columns<infer Name> ? Record<Name, Value> : never;

/** Without escapes, JSON spells a list's items as PostgreSQL does. And it is written much faster than by pg. */
function asParameter(values: Value[]): string | Value[] | null {
  // Most columns have one value throughout, which is spelled once.
  const isConstant = values.every((value) => value === values[0]);
  if (isConstant && (values[0] ?? null) === null) return null;
  const json = JSON.stringify(isConstant ? [values[0]] : values);
  if (json.includes('\\')) return values;
  const items = json.slice(1, -1);
  return `{${isConstant ? `${items},`.repeat(values.length - 1) : ''}${items}}`;
}

/**
 * Passes rows to a statement as one array for each column, in the parameters from `$first` on. PostgreSQL reads those
 * faster than JSON, and each statement of a function reads only the columns that it needs.
 */
export class Columns<Name extends string> {
  private readonly names: Name[];
  readonly parameterTypes: string[];
  /** The number of the first parameter after these. */
  readonly end: number;

  /** `types` has each column's SQL type. */
  constructor(
    private readonly first: number,
    private readonly types: Record<Name, string>,
  ) {
    this.names = Object.keys(types) as Name[];
    this.parameterTypes = this.names.map((name) => `${types[name]}[]`);
    this.end = first + this.names.length;
  }

  parameterOf(name: Name): string {
    return `$${this.first + this.names.indexOf(name)}`;
  }

  /** A subquery of the rows, with the columns that are named, or else all. One of them must never be null. */
  select(...names: Name[]): string {
    const columns = (names.length > 0 ? names : this.names).map(
      (name) => `unnest(${this.parameterOf(name)})${this.types[name] === 'text' ? ' COLLATE "C"' : ''} AS "${name}"`,
    );
    return `(SELECT ${columns.join(', ')})`;
  }

  /** A column that is null in every row is not sent. */
  valuesOf(rows: Record<Name, Value>[]): (string | Value[] | null)[] {
    return this.names.map((name) => asParameter(rows.map((row) => row[name] ?? null)));
  }
}
