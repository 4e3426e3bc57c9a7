// Apart from the filter, so that the form's script can list them.

const TEXT_OPERATORS = ['equals', 'notEquals', 'contains', 'startsWith'] as const;
const NUMBER_OPERATORS = ['greaterThan', 'atLeast', 'lessThan', 'atMost'] as const;
export const OPERATORS = [...TEXT_OPERATORS, ...NUMBER_OPERATORS, 'exists', 'missing'] as const;

export const MOST_CONDITIONS = 20;

export const takesValue = (operator: string): boolean => operator !== 'exists' && operator !== 'missing';
export const takesNumber = (operator: string): boolean => NUMBER_OPERATORS.some((other) => other === operator);
