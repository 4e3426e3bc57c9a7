import { z } from 'zod';
import { db, type Row } from '../platform/db/database';
import { idFloor } from '../platform/ids';
import { idSchema, lineOfText, parseInput } from '../platform/input';
import { newestFirst, pageInput, toPage, type Page } from '../platform/paging';
import { timeRangeFields } from '../platform/db/sql';
import { AUDITED_ACTIONS, type AuditedAction } from './audited-actions';
import { BEFORE } from './changes';
import type { Tenant } from './tenant';

export const ACTION_NAMES = Object.keys(AUDITED_ACTIONS) as AuditedAction[];

export const auditEntrySchema = z.object({
  id: z.string(),
  action: z.enum(ACTION_NAMES),
  actorType: z.enum(['user', 'key', 'operator']),
  actorId: z.string().nullable(),
  actorName: z.string().nullable().describe("The user's address or the key's name, at the time."),
  targetId: z.string(),
  targetName: z.string().nullable(),
  details: z
    .record(z.string(), z.union([z.string(), z.number()]))
    .describe('A changed value comes with what it was, as role with roleBefore.'),
  createdAt: z.date(),
});
export type AuditEntry = z.output<typeof auditEntrySchema>;

export const listAuditEntriesInput = z.strictObject({
  ...pageInput,
  action: lineOfText(100)
    .transform((given) => ACTION_NAMES.find((name) => name.toLowerCase() === given.toLowerCase()) ?? given)
    .pipe(z.enum(ACTION_NAMES))
    .optional(),
  actorId: idSchema.optional().describe("A user's or key's id, or operator."),
  targetId: idSchema.optional(),
  from: timeRangeFields.from.describe('Done at this time or later.'),
  to: timeRangeFields.to.describe('Done before this time.'),
});

/** Deleted sources and endpoints keep their rows for a while, and so their names. */
async function namesOfTargets(workspaceId: string, rows: Row.AuditEntry[]): Promise<Map<string, string>> {
  const where = { workspaceId, id: { in: rows.map(({ targetId }) => targetId) } };
  const sources = await db().source.findMany({ where, select: { id: true, name: true } });
  const endpoints = await db().endpoint.findMany({ where, select: { id: true, name: true, url: true } });
  return new Map([
    ...sources.map(({ id, name }) => [id, name] as const),
    ...endpoints.map(({ id, name, url }) => [id, name ?? new URL(url).host] as const),
  ]);
}

export async function listAuditEntries(
  { workspaceId }: Tenant,
  input: z.input<typeof listAuditEntriesInput> = {},
): Promise<Page<AuditEntry>> {
  const { action, actorId, targetId, from, to, ...page } = parseInput(listAuditEntriesInput, input);
  const actor = actorId === 'operator' ? { actorType: actorId } : { actorId };
  const id = { gte: from && idFloor('aud', new Date(from)), lt: to && idFloor('aud', new Date(to)) };
  const rows = await db().auditEntry.findMany(
    newestFirst({ workspaceId, action, targetId, ...actor, AND: { id } }, page),
  );
  const names = await namesOfTargets(workspaceId, rows);
  const entries = rows.map((row) => {
    const stored = row.details as AuditEntry['details'];
    const { name, ...others } = stored;
    const details = `name${BEFORE}` in stored ? stored : others;
    const { id, action, actorType, actorId, actorName, targetId, createdAt } = row;
    const targetName = (name?.toString() || names.get(targetId)) ?? null;
    return { id, action, actorType, actorId, actorName, targetId, targetName, details, createdAt } as AuditEntry;
  });
  return toPage(entries, page.limit);
}

/** Everyone who appears in the log, former members and revoked keys too, under the name they had last. */
export function listAuditActors({ workspaceId }: Tenant): Promise<{ id: string; name: string }[]> {
  return db().$queryRaw`
    WITH RECURSIVE actor AS (
      SELECT ''::text COLLATE "C" AS id
      UNION ALL
      SELECT (SELECT min(actor_id) FROM audit_entries WHERE workspace_id = ${workspaceId} AND actor_id > actor.id)
      FROM actor WHERE id IS NOT NULL)
    SELECT id, (
      SELECT actor_name FROM audit_entries entry WHERE workspace_id = ${workspaceId} AND actor_id = actor.id
      ORDER BY entry.id DESC LIMIT 1) AS name
    FROM actor WHERE id <> '' ORDER BY name LIMIT 500`;
}
