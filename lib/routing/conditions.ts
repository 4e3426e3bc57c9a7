import { compareNumbers, isAmount, isNumber } from '../endpoints/compare-numbers';
import type { Condition } from '../endpoints/filter';
import { takesValue } from '../endpoints/operators';
import { folded } from './fold';
import type { Field, RoutedEvent } from './routed-event';

/** No value in a rule is nearly this long, even where accents join their letters, so it decides `equals` and `startsWith`. */
const START = 4096;
/** V8 searches for a longer text than this in time that grows with both lengths multiplied. */
const QUICK_SEARCH = 250;

/** A condition with its value ready for comparing. `number` is NaN if the value is none. */
export type CompiledCondition = { condition: Condition; wanted: string; number: number; isAmount: boolean };

/** Undefined if it could not be checked within the limits. */
type Answer = boolean | undefined;

/** A value of the body, and where it is. `digits` parses the body again, so it is asked only when rounding matters. */
type Found = { value: unknown; key: string; digits: () => string };

export function compileCondition(condition: Condition): CompiledCondition {
  const wanted = folded(String(condition.value));
  return { condition, wanted, number: isNumber(wanted) ? Number(wanted) : NaN, isAmount: isAmount(wanted) };
}

/** Below, at or above zero; NaN unless both are numbers. */
function order(
  { value, digits }: Found,
  { wanted, number }: CompiledCondition,
  event: RoutedEvent,
): number | undefined {
  if (Number.isNaN(number) || (typeof value !== 'number' && typeof value !== 'string')) return NaN;
  if (typeof value === 'number' && value !== number) return value - number;
  const text = typeof value === 'number' ? digits() : value;
  return event.mayCompare(text.length) ? compareNumbers(text.trim(), wanted) : undefined;
}

function textOf({ value, digits }: Found): string | undefined {
  if (value === undefined || typeof value === 'object') return undefined;
  return typeof value === 'number' ? digits() : String(value);
}

function startOf(text: string, { key }: Found, event: RoutedEvent): string | undefined {
  return text.length <= START ? event.fold(key, text) : event.fold(`${key}.`, text, START);
}

function equals(found: Found, compiled: CompiledCondition, event: RoutedEvent): Answer {
  const { value } = found;
  const areAmounts = compiled.isAmount && typeof value === 'string' && isAmount(value);
  if (areAmounts || typeof value === 'number' || typeof compiled.condition.value === 'number') {
    const difference = order(found, compiled, event);
    return difference === undefined ? undefined : difference === 0;
  }
  const text = textOf(found);
  if (text === undefined) return false;
  const start = startOf(text, found, event);
  return start === undefined ? undefined : start === compiled.wanted;
}

/** True as soon as one item's answer is. Otherwise undefined if any could not be checked. */
function someOf<Item>(items: Item[], answerOf: (item: Item, index: number) => Answer, event: RoutedEvent): Answer {
  if (!event.mayVisit(items.length)) return undefined;
  let answer: Answer = false;
  for (let index = 0; index < items.length && !answer; index++) {
    const ofItem = answerOf(items[index]!, index);
    if (ofItem !== false) answer = ofItem;
  }
  return answer;
}

function textHolds(found: Found, { condition, wanted }: CompiledCondition, event: RoutedEvent): Answer {
  const text = textOf(found);
  if (text === undefined) return false;
  if (condition.operator === 'startsWith') return startOf(text, found, event)?.startsWith(wanted);
  const whole = event.fold(found.key, text);
  if (whole === undefined) return undefined;
  const steps = wanted.length > QUICK_SEARCH ? Math.max(0, whole.length - wanted.length) * wanted.length : whole.length;
  return event.mayCompare(steps) ? whole.includes(wanted) : undefined;
}

/** For `notEquals` and `missing`, this answers their opposites. */
function meets({ keys, value, isCut }: Field, key: string, compiled: CompiledCondition, event: RoutedEvent): Answer {
  const { operator } = compiled.condition;
  if (isCut) return undefined;
  if (!takesValue(operator)) return value != null;

  if (operator === 'contains' && Array.isArray(value)) {
    const itemEquals = (item: unknown, index: number): Answer => {
      const digits = (): string => event.payload.writtenAt([...keys, String(index)]) as string;
      return equals({ value: item, key: `${key}.${index}`, digits }, compiled, event);
    };
    return someOf(value, itemEquals, event);
  }
  const found = { value, key, digits: () => event.payload.writtenAt(keys) as string };
  if (operator === 'contains' || operator === 'startsWith') return textHolds(found, compiled, event);
  if (operator === 'equals' || operator === 'notEquals') return equals(found, compiled, event);
  const difference = order(found, compiled, event);
  if (difference === undefined) return undefined;
  if (difference === 0) return operator === 'atLeast' || operator === 'atMost';
  return operator === 'greaterThan' || operator === 'atLeast' ? difference > 0 : difference < 0;
}

/** With `[*]`, any item may meet the condition. `notEquals` and `missing` stay exact opposites, so they hold if none does. */
export function holds(compiled: CompiledCondition, event: RoutedEvent): Answer {
  const { path, operator } = compiled.condition;
  const fields = event.fieldsAt(path);
  const isMet = fields && someOf(fields, (field, index) => meets(field, `${index} ${path}`, compiled, event), event);
  return isMet === undefined ? undefined : isMet !== (operator === 'notEquals' || operator === 'missing');
}
