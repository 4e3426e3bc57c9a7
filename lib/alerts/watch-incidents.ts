import { totalsOf, type Totals } from '../logs/views';
import { db, Prisma, transaction } from '../platform/db/database';
import { idFloor } from '../platform/ids';
import { settings } from '../platform/settings';
import { asSystem } from '../tenancy/tenant';
import { ALERT_KINDS, type AlertKind } from './alert';
import { causesAt } from './causes';
import { futureAfter, noteSourcesHeard } from './clock';
import { countBacklog } from './count-backlog';
import { raiseAlert, type NewAlert } from './raise-alert';

const MOST_AT_ONCE = 50;

async function open(kind: AlertKind, cause: Prisma.Sql): Promise<boolean> {
  const alerts = await db().$queryRaw<NewAlert[]>`
    SELECT ${kind} AS kind, workspace_id AS "workspaceId", id AS "subjectId", name AS "subjectName", count::int,
      (to_jsonb(cause) ->> 'from_at')::timestamp AS "from", (to_jsonb(cause) ->> 'to_at')::timestamp AS "to"
    FROM (${cause}) cause
    WHERE is_ripe AND NOT EXISTS (
      SELECT FROM alerts WHERE kind = ${kind} AND workspace_id = cause.workspace_id AND subject_id = cause.id AND resolved_at IS NULL)
    LIMIT ${MOST_AT_ONCE}`;
  const totals: Record<string, Totals> = {};
  for (const alert of alerts) {
    const { workspaceId } = alert;
    const counted = await countBacklog({ ...alert, kind }, (totals[workspaceId] ??= totalsOf(asSystem(workspaceId))));
    await transaction((tx) => raiseAlert({ ...alert, ...counted }, tx));
  }
  return alerts.length === MOST_AT_ONCE;
}

/** An incident ends once its cause has stayed away for the delay, so an endpoint that flaps is one incident. */
async function resolve(kind: AlertKind, cause: Prisma.Sql, now: Date): Promise<boolean> {
  if (!(await db().alert.findFirst({ where: { kind, resolvedAt: null }, select: { id: true } }))) return false;
  // A time in the future is from before the clock was set back. The delay then counts from now.
  const isFromFuture = Prisma.sql`last_seen_at > ${futureAfter(now.getTime())}::timestamp`;
  await db().$executeRaw`
    UPDATE alerts SET last_seen_at = greatest(CASE WHEN NOT ${isFromFuture} THEN last_seen_at END, ${now}::timestamp) WHERE id IN (
      SELECT id FROM alerts WHERE kind = ${kind} AND resolved_at IS NULL
        AND (${isFromFuture} OR (workspace_id, subject_id) IN (SELECT workspace_id, id FROM (${cause}) cause))
      ORDER BY id FOR NO KEY UPDATE)`;
  const where = { kind, resolvedAt: null, lastSeenAt: { lt: new Date(now.getTime() - settings().RELEVO_ALERT_DELAY) } };
  const ended = await db().alert.findMany({ where, take: MOST_AT_ONCE });

  for (const { id, workspaceId, subjectId, subjectName } of ended) {
    const recovery = { kind: 'endpoint_recovered', workspaceId, subjectId, subjectName } as const;
    const left =
      kind === 'endpoint_failing' ? await countBacklog(recovery, totalsOf(asSystem(workspaceId))) : undefined;
    await transaction(async (tx) => {
      const { count } = await tx.alert.updateMany({ where: { ...where, id }, data: { resolvedAt: now } });
      if (count === 0 || left === undefined) return;
      if (!(await tx.endpoint.count({ where: { id: subjectId, deletedAt: null } }))) return;
      await raiseAlert({ ...recovery, ...left }, tx, { isOver: true });
    });
  }
  return ended.length === MOST_AT_ONCE;
}

/** Opens an alert for each new incident, and resolves those that are over. Returns whether there may be more. */
export async function watchIncidents(): Promise<boolean> {
  const now = new Date();
  await noteSourcesHeard(now.getTime());
  const results = [];
  const causes = causesAt(now.getTime(), 'alerts');
  for (const kind of ALERT_KINDS.filter((kind) => kind !== 'endpoint_recovered'))
    results.push(await resolve(kind, causes[kind], now), await open(kind, causes[kind]));
  return results.includes(true);
}

export async function expireAlerts(): Promise<void> {
  const cutoff = new Date(Date.now() - settings().RELEVO_RETENTION);
  await db().alert.deleteMany({
    where: { id: { lt: idFloor('alr', cutoff) }, resolvedAt: { lt: cutoff }, messages: { none: {} } },
  });
}
