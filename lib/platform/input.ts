import { z } from 'zod';
import { found, RequestError, type ErrorCode, type ErrorValues } from './errors';

/** One line as people type or paste it: trimmed, and without control characters. */
export function lineOfText(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1)
    .max(maxLength)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, { error: 'one line of text' });
}

export const idSchema = lineOfText(100);

/** The ids of chosen rows: a list, or in a query one text with commas. */
export const selectionSchema = z.preprocess(
  (ids: string | string[]) => (typeof ids === 'string' ? ids.split(',') : ids),
  z.array(idSchema).min(1).max(250),
);

export const emailSchema = lineOfText(254)
  .normalize()
  .toLowerCase()
  .regex(/^[^\s@<>,;"]+@[^\s@<>,;"]+\.[^\s@<>,;"]+$/, { error: 'name@example.com' });

/** For an id taken from a URL's path, where any bytes can stand. */
export function idFromPath(text: string | undefined): string {
  return found(idSchema.safeParse(text).data, 'other');
}

/** A choice among fixed words, in any letter case. */
export function oneOf<const Word extends string>(words: readonly Word[]): z.ZodType<Word> {
  return z.preprocess((word) => (typeof word === 'string' ? word.trim().toLowerCase() : word), z.enum(words));
}

type OwnIssue = { code: 'custom'; params: { error: ErrorCode; values: ErrorValues } };

/** For a refinement whose cause has a message of its own, rather than what its field expects. */
export function issueWith(error: ErrorCode, values: ErrorValues): OwnIssue {
  return { code: 'custom', params: { error, values } };
}

function errorFor(issue: z.core.$ZodIssue): RequestError {
  const field = issue.path.join('.') || 'body';
  const own = issue.code === 'custom' && (issue.params as OwnIssue['params'] | undefined);
  if (own) return new RequestError(422, own.error, { field, ...own.values });
  if (issue.code === 'unrecognized_keys')
    return new RequestError(422, 'unknown_field', { field: issue.keys.join(', ') });
  const isBlank = issue.code === 'too_small' && issue.origin !== 'number' && issue.minimum === 1;
  if (isBlank || issue.input === undefined) return new RequestError(422, 'missing_field', { field });
  switch (issue.code) {
    case 'too_small':
      return new RequestError(422, 'too_small', { field, kind: issue.origin, limit: Number(issue.minimum) });
    case 'too_big':
      return new RequestError(422, 'too_big', { field, kind: issue.origin, limit: Number(issue.maximum) });
    case 'invalid_type':
      return new RequestError(422, 'invalid_field', { field, expected: issue.expected });
    case 'invalid_value':
      return new RequestError(422, 'invalid_field', { field, expected: issue.values.join(', ') });
    default:
      return new RequestError(422, 'invalid_field', { field, expected: issue.message.replace(/^expected /, '') });
  }
}

/** Validates what a user sent. The error's `values.field` names the first field at fault. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { reportInput: true });
  if (!result.success) throw errorFor(result.error.issues[0]!);
  return result.data;
}
