import type { z } from 'zod';
import { issueWith, lineOfText } from '../platform/input';
import { MOST_WILDCARDS, namesOneValue, parsePath } from './path';

function pathSchema(takesSeveral: boolean): z.ZodString {
  return lineOfText(200).superRefine((path, context) => {
    const steps = parsePath(path);
    const problem = typeof steps === 'string' ? steps : !takesSeveral && !namesOneValue(steps) && 'several_values';
    if (problem) context.addIssue(issueWith('invalid_path', { problem, limit: MOST_WILDCARDS }));
  });
}

/** For an id, a type, a time or an ordering key. */
export const valuePath = pathSchema(false).describe('A path such as data.id, $.events[0].type or meta["a.b"].');
export const conditionPath = pathSchema(true).describe('A path such as data.total. items[*].sku is that of any item.');
