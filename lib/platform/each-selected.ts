import { z } from 'zod';
import { isRequestError } from './errors';
import { parseInput, selectionSchema } from './input';

export const selectionInput = z.strictObject({ ids: selectionSchema });
export type Selected = z.input<typeof selectionInput>;

export const selectionResultSchema = z.object({
  succeeded: z.array(z.string()),
  failed: z.array(z.string()).describe('A limit refused these. Act on one alone to learn which.'),
  skipped: z.array(z.string()).describe('These are gone, or the action does not apply to them.'),
});
export type SelectionResult = z.output<typeof selectionResultSchema>;

/** Does for each selected row, oldest first, what can be done for one. If all that applied were refused, so is the call. */
export async function forEachSelected(
  input: Selected,
  act: (id: string) => Promise<unknown>,
): Promise<SelectionResult> {
  const result: SelectionResult = { succeeded: [], failed: [], skipped: [] };
  let firstError: unknown;
  for (const id of new Set(parseInput(selectionInput, input).ids.sort())) {
    try {
      await act(id);
      result.succeeded.push(id);
    } catch (error) {
      if (!isRequestError(error)) throw error;
      const isSkipped = error.status === 404 || error.status === 409;
      result[isSkipped ? 'skipped' : 'failed'].push(id);
      if (!isSkipped) firstError ??= error;
    }
  }
  if (firstError && result.succeeded.length === 0) throw firstError;
  return result;
}

export function countsOfSelection({
  succeeded,
  failed,
  skipped,
}: SelectionResult): Record<keyof SelectionResult, number> {
  return { succeeded: succeeded.length, failed: failed.length, skipped: skipped.length };
}
