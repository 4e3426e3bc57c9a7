import type { Condition, Filter } from '../../endpoints/filter';
import { takesValue } from '../../endpoints/operators';
import type { Submission } from './action';

function asSaved(typed: string, savedType: string): Condition['value'] {
  if (savedType === 'number' && String(Number(typed)) === typed) return Number(typed);
  return savedType === 'boolean' && /^(true|false)$/.test(typed) ? typed === 'true' : typed;
}

/** Each row has a hidden field with the type of its saved value, since 10.5 equals "10.50" only as a number. */
function conditionsOf({ text, texts }: Submission): Condition[] {
  return texts('conditions').map((savedType, index) => {
    const [path = '', operator = '', typed = ''] = ['path', 'operator', 'value'].map((name) =>
      text(`conditions.${index}.${name}`).trim(),
    );
    const value = asSaved(typed, savedType);
    return {
      path,
      operator: operator as Condition['operator'],
      ...(takesValue(operator) && typed !== '' && { value }),
    };
  });
}

/** A space belongs to a type such as `order created`. It separates only whole ones, as in `order.paid refund.*`. */
function typesIn(typed: string): string[] {
  return typed.split(/[,;]/).flatMap((part) => {
    const words = part.split(/\s+/).filter(Boolean);
    return words.every((word) => /\w[./][\w*]|\*[./]\w/.test(word)) ? words : part.trim();
  });
}

/** The sources and the rule in an endpoint's form. */
export function ruleOf(submission: Submission): Filter & { sourceIds: string[]; orderingKey: string | null } {
  const { text, texts } = submission;
  const typed = typesIn(text('moreTypes'));
  return {
    sourceIds: texts('sourceIds'),
    eventTypes: [...new Set([...texts('eventTypes'), ...typed])],
    conditions: conditionsOf(submission),
    orderingKey: text('orderingKey').trim() || null,
  };
}

/** Empty means no limit. Anything but digits is left for the schema to refuse: 1.000 may be one or a thousand. */
export function limitOf(typed: string): number | null {
  return typed.trim() ? Number(/^\s*\d+\s*$/.exec(typed)?.[0]) : null;
}
