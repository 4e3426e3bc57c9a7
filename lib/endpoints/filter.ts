import { z } from 'zod';
import { conditionPath } from '../payloads/path-schema';
import { issueWith, lineOfText } from '../platform/input';
import { isNumber } from './compare-numbers';
import { findContradiction } from './contradictions';
import { MOST_CONDITIONS, OPERATORS, takesNumber, takesValue } from './operators';

export const conditionSchema = z
  .strictObject({
    path: conditionPath,
    operator: z.enum(OPERATORS),
    value: z.union([lineOfText(500), z.number(), z.boolean()], { error: 'text, a number, true or false' }).optional(),
  })
  .refine(({ operator, value }) => value !== undefined || !takesValue(operator), {
    path: ['value'],
    error: 'a value to compare with',
  })
  .refine(({ operator, value }) => !takesNumber(operator) || isNumber(String(value)), {
    path: ['value'],
    error: 'a number, such as 1500.50',
  })
  .refine(({ value }) => typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER, {
    path: ['value'],
    error: 'a number this large in quotes, so that it keeps every digit',
  });

export const filterFields = {
  eventTypes: z
    .array(lineOfText(200))
    .max(100)
    .describe('Patterns such as order.*, in any letter case. Empty takes every type.'),
  conditions: z
    .array(conditionSchema)
    .max(MOST_CONDITIONS, { abort: true })
    .superRefine((conditions, context) => {
      const [earlier, later] = findContradiction(conditions) ?? [];
      if (later === undefined) return;
      const issue = issueWith('conditions_contradict', { one: earlier! + 1, other: later + 1 });
      context.addIssue({ ...issue, path: [later, 'path'] });
    })
    .describe('All must hold. Text is compared in any letter case, and amounts as numbers.'),
};

export const skipSchema = z.union([
  z.object({ reason: z.literal('type') }),
  z.object({ reason: z.literal('condition'), condition: conditionSchema }),
]);

export type Condition = z.output<typeof conditionSchema>;
export type Filter = { eventTypes: string[]; conditions: Condition[] };
export type Skip = z.output<typeof skipSchema>;
