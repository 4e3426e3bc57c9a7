import { z } from 'zod';
import { lineOfText } from '../platform/input';
import type { JsonBody } from '../providers/json-body';
import { bodyPath } from '../sources/source';

export const VALUE_OPERATORS = ['equals', 'notEquals', 'contains', 'startsWith'] as const;
export const NUMBER_OPERATORS = ['greaterThan', 'atLeast', 'lessThan', 'atMost'] as const;
export const PRESENCE_OPERATORS = ['exists', 'missing'] as const;
export const OPERATORS = [...VALUE_OPERATORS, ...NUMBER_OPERATORS, ...PRESENCE_OPERATORS] as const;

const NUMBER = /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i;
const WHOLE_NUMBER = /^[+-]?\d{1,100}$/;

const isOneOf = (operators: readonly string[], operator: string): boolean => operators.includes(operator);

export const conditionSchema = z
  .strictObject({
    path: bodyPath,
    operator: z.enum(OPERATORS),
    value: z.union([lineOfText(500), z.number(), z.boolean()], { error: 'text, a number, true or false' }).optional(),
  })
  .refine(({ operator, value }) => value !== undefined || isOneOf(PRESENCE_OPERATORS, operator), {
    path: ['value'],
    error: 'a value to compare with',
  })
  .refine(({ operator, value }) => !isOneOf(NUMBER_OPERATORS, operator) || NUMBER.test(String(value)), {
    path: ['value'],
    error: 'a number, such as 1500.50',
  });

export const filterFields = {
  eventTypes: z
    .array(lineOfText(200))
    .max(100)
    .describe('Patterns such as order.*, in any letter case. Empty takes every type.'),
  conditions: z.array(conditionSchema).max(20).describe('All must hold. Text is compared in any letter case.'),
};

export const skipSchema = z.union([
  z.object({ reason: z.literal('type') }),
  z.object({ reason: z.literal('condition'), condition: conditionSchema }),
]);

export type Condition = z.output<typeof conditionSchema>;
export type Filter = { eventTypes: string[]; conditions: Condition[] };
export type Skip = z.output<typeof skipSchema>;

const folded = (text: string): string => text.trim().normalize().toLowerCase();

/** `*` stands for any run of characters. No regular expression is made of it, so no pattern can be slow. */
function matchesPattern(text: string, pattern: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return text === first;
  let position = first.length;
  for (const part of parts) {
    const found = text.indexOf(part, position);
    if (found === -1) return false;
    position = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && position <= text.length - last.length;
}

/** Below, at or above zero; NaN unless both are numbers. Whole numbers keep every digit. */
function difference(one: string, other: string): number {
  if (WHOLE_NUMBER.test(one) && WHOLE_NUMBER.test(other)) return Number(BigInt(one) - BigInt(other));
  return NUMBER.test(one) && NUMBER.test(other) ? Number(one) - Number(other) : NaN;
}

function holds({ path, operator, value }: Condition, json: JsonBody): boolean {
  // An event is never passed over for what could not be read.
  if (!json.mayCompare(path)) return true;
  const found = json.valueAt(path);
  if (isOneOf(PRESENCE_OPERATORS, operator)) return (found != null) === (operator === 'exists');

  const wanted = folded(String(value));
  if (operator === 'contains' && Array.isArray(found))
    return found.some((item) => typeof item !== 'object' && folded(String(item)) === wanted);
  if (found === undefined || typeof found === 'object') return operator === 'notEquals';

  const isRounded = typeof found === 'number' && Math.abs(found) > Number.MAX_SAFE_INTEGER;
  const text = folded(isRounded ? json.literalAt(path)! : String(found));
  const isEqual =
    text === wanted || ((typeof found === 'number' || typeof value === 'number') && difference(text, wanted) === 0);
  switch (operator) {
    case 'contains':
      return text.includes(wanted);
    case 'startsWith':
      return text.startsWith(wanted);
    case 'greaterThan':
      return difference(text, wanted) > 0;
    case 'atLeast':
      return difference(text, wanted) >= 0;
    case 'lessThan':
      return difference(text, wanted) < 0;
    case 'atMost':
      return difference(text, wanted) <= 0;
    default:
      return isEqual === (operator === 'equals');
  }
}

/** Why the filter passes an event over, if it does. The body is read only for a condition. */
export function skipOf(
  { eventTypes, conditions }: Filter,
  type: string | null | undefined,
  json: () => JsonBody,
): Skip | undefined {
  if (eventTypes.length > 0 && !eventTypes.some((pattern) => matchesPattern(folded(type ?? ''), folded(pattern))))
    return { reason: 'type' };
  const condition = conditions.find((condition) => !holds(condition, json()));
  return condition && { reason: 'condition', condition };
}
