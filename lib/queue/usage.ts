import type { Database } from '../platform/db/database';

/**
 * What a row takes with its index entries, besides its text. A payload and a delivery each keep the sum that was counted
 * for them, so these can change without the totals drifting.
 */
export const ROW_BYTES = { event: 600, delivery: 500, attempt: 300 };

/** Negative for what was removed. */
export type UsageChange = { workspace: string; events?: number; bytes: number };

/** `changes` is a subquery with the fields of `UsageChange`. This is the last lock of its transaction: new events wait for it. */
export const addUsageOf = (changes: string): string => `
  INSERT INTO workspace_usage AS sum (workspace_id, events, bytes)
  SELECT workspace, coalesce(sum(events), 0), sum(bytes) FROM ${changes} change GROUP BY 1 ORDER BY 1
  ON CONFLICT (workspace_id) DO UPDATE SET events = sum.events + excluded.events, bytes = sum.bytes + excluded.bytes`;

/** The same for a JSON list of them. */
export const addUsageOfJson = (list: string): string =>
  addUsageOf(
    `(SELECT * FROM json_to_recordset(${list}) AS change (workspace text COLLATE "C", events bigint, bytes bigint))`,
  );

export async function addUsage(changes: UsageChange[], tx: Database): Promise<void> {
  if (changes.length > 0) await tx.$executeRawUnsafe(addUsageOfJson('$1::json'), JSON.stringify(changes));
}
