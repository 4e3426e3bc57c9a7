import { z } from 'zod';

/** How the messages to one recipient are faring. */
export const sendingStateSchema = z.object({
  lastSentAt: z.date().nullable().describe('When a message was last tried.'),
  lastError: z
    .string()
    .nullable()
    .describe('Why the last message failed: the cause, and any status code after a space.'),
  waitingMessages: z.int().describe('Not sent yet, and not given up.'),
  nextAttemptAt: z.date().nullable(),
});
export type SendingState = z.output<typeof sendingStateSchema>;

type LastResult = Pick<SendingState, 'lastSentAt' | 'lastError'>;

/** What `waiting` needs of Prisma's `aggregate` or `groupBy` over a recipient's messages. */
export const WAITING = { _count: true, _min: { dueAt: true } } as const;
export type Waiting = { _count: number; _min: { dueAt: Date | null } };

export function sendingStateOf({ lastSentAt, lastError }: LastResult, waiting?: Waiting): SendingState {
  return { lastSentAt, lastError, waitingMessages: waiting?._count ?? 0, nextAttemptAt: waiting?._min.dueAt ?? null };
}

/** The columns that keep the result of an attempt that has just ended. */
export function lastResultOf(result?: { error: string | null; statusCode?: number | null }): LastResult {
  const lastError = result?.error ? `${result.error} ${result.statusCode ?? ''}`.trim() : null;
  return { lastSentAt: new Date(), lastError };
}
