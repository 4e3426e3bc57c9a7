import { formatPath, namesOneValue, parsePath } from '../payloads/path';
import { compareNumbers } from './compare-numbers';
import type { Condition } from './filter';

type Bound = { value: string; isIncluded: boolean };

function boundOf({ operator, value }: Condition, side: 'lower' | 'upper'): Bound | undefined {
  const [strict, inclusive] = side === 'lower' ? ['greaterThan', 'atLeast'] : ['lessThan', 'atMost'];
  if (operator !== strict && operator !== inclusive && operator !== 'equals') return undefined;
  return { value: String(value), isIncluded: operator !== strict };
}

function leavesNoNumber(lower: Bound | undefined, upper: Bound | undefined): boolean {
  if (!lower || !upper) return false;
  const difference = compareNumbers(lower.value, upper.value);
  return difference > 0 || (difference === 0 && !(lower.isIncluded && upper.isIncluded));
}

/** By a looser rule than a condition's own, so that no pair which can match is refused. */
function surelyDiffer(one: string, other: string): boolean {
  const isSameText = one.toUpperCase().localeCompare(other.toUpperCase(), 'en', { sensitivity: 'base' }) === 0;
  return !isSameText && compareNumbers(one, other) !== 0;
}

function rulesOut(one: Condition, other: Condition, isOneValue: boolean): boolean {
  if (one.operator === 'missing') return other.operator !== 'missing' && other.operator !== 'notEquals';
  if (one.operator === 'equals' && other.operator === 'notEquals') return one.value === other.value;
  // Different items of a list can meet the two.
  if (!isOneValue) return false;
  if (one.operator === 'equals' && other.operator === 'equals')
    return surelyDiffer(String(one.value), String(other.value));
  return leavesNoNumber(boundOf(one, 'lower'), boundOf(other, 'upper'));
}

/** The indexes of the first two conditions that no body can meet together. */
export function findContradiction(conditions: Condition[]): [earlier: number, later: number] | undefined {
  const places = conditions.map(({ path }) => {
    const steps = parsePath(path);
    return typeof steps === 'string' ? undefined : { path: formatPath(steps), isOneValue: namesOneValue(steps) };
  });
  for (const [later, place] of places.entries()) {
    for (let earlier = 0; place && earlier < later; earlier++) {
      if (places[earlier]?.path !== place.path) continue;
      const [one, other] = [conditions[earlier]!, conditions[later]!];
      if (rulesOut(one, other, place.isOneValue) || rulesOut(other, one, place.isOneValue)) return [earlier, later];
    }
  }
}
