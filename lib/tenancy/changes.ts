import type { AuditDetails } from './audited';

/** The detail `roleBefore` holds what `role` was. */
export const BEFORE = 'Before';

type Value = string | number | readonly string[] | null | undefined;

const asDetail = (value: Value): string | number => (typeof value === 'object' ? value?.join(',') : value) ?? '';

/** The audit details of the fields in `after` that have changed. A list is joined by commas, and null is empty. */
export function changes<Name extends string>(
  before: NoInfer<Record<Name, Value>>,
  after: Partial<Record<Name, Value>>,
): AuditDetails {
  const details: AuditDetails = {};
  for (const name of Object.keys(after) as Name[]) {
    const [was, is] = [asDetail(before[name]), asDetail(after[name])];
    if (after[name] !== undefined && was !== is) Object.assign(details, { [name + BEFORE]: was, [name]: is });
  }
  return details;
}
