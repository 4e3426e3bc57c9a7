import { Prisma } from '../platform/db/database';
import { HOUR, MINUTE } from '../platform/duration';
import { idFloor } from '../platform/ids';
import { settings } from '../platform/settings';
import { DROPPED_CAUSES, MISSED_CAUSES } from '../rejections/gap';
import { reasonsIn, type ReasonFilter } from '../rejections/rejection';
import { futureAfter, lastHeardSql } from './clock';
import type { ConcernKind } from './concerns';

/** Failures, rejections and held events belong to one incident until none has come for this long. */
const QUIET = HOUR;
const NEAR_PERCENT = 80;

/** A delivery that has been due for this long is no longer on its way. */
const LATE_AFTER = 15 * MINUTE;

/**
 * Each query gives a row for every subject where the cause is present: workspace_id, id, name, is_ripe and count. Gaps
 * add from_at and to_at. The count is null where the concern has a view, which counts its rows.
 */
type Causes = Record<ConcernKind, Prisma.Sql>;

// The rest of a URL may hold a token.
const ENDPOINT = Prisma.sql`endpoint.workspace_id, endpoint.id, coalesce(endpoint.name, split_part(endpoint.url, '/', 3)) AS name`;
const SOURCE = Prisma.sql`source.workspace_id, source.id, source.name`;

// With the state in an array and first in the order, the planner cannot walk the primary key in search of a first row.
/**
 * When each concern is present. It needs `attention` until someone deals with it. For `alerts` it must also be news, so
 * that a later incident gets its own, and is ripe once it has lasted RELEVO_ALERT_DELAY, so that a blip raises nothing.
 */
export function causesAt(now: number, purpose: 'attention' | 'alerts'): Causes {
  const { RELEVO_ALERT_DELAY, RELEVO_MAX_STORED_BYTES, RELEVO_MAX_SOURCES, RELEVO_MAX_ENDPOINTS } = settings();
  const forAlerts = (sql: Prisma.Sql, otherwise = ''): Prisma.Sql =>
    purpose === 'alerts' ? sql : Prisma.raw(otherwise);
  const quietSince = new Date(now - QUIET);
  // What began in the future did so before the clock was set back, and must not wait until the clock catches up.
  const isRipe = (time: string): Prisma.Sql =>
    forAlerts(
      Prisma.sql`${Prisma.raw(time)} NOT BETWEEN ${new Date(now - RELEVO_ALERT_DELAY + 1)}::timestamp AND ${futureAfter(now)}::timestamp`,
      'true',
    );
  const recent = Prisma.sql`${quietSince}::timestamp`;
  const notDeleted = forAlerts(Prisma.sql`AND deleted_at IS NULL`);
  // The totals tell when the very first came. The first of the last hour is one look into an index.
  const rejectedLately = (reason: ReasonFilter): Prisma.Sql => Prisma.sql`
    SELECT ${SOURCE}, bool_or(${isRipe('coalesce(lately.received_at, first_at)')}) AS is_ripe, NULL AS count
    FROM rejection_totals total JOIN sources source ON source.id = source_id ${forAlerts(Prisma.sql`LEFT JOIN LATERAL (
      SELECT received_at FROM rejections WHERE source_id = source.id AND reason = ANY(ARRAY[total.reason])
        AND id >= ${idFloor('rej', quietSince)} ORDER BY reason, id LIMIT 1) lately ON true`)}
    WHERE reason = ANY(${reasonsIn(reason)}) ${forAlerts(Prisma.sql`AND last_at > ${recent}`)} ${notDeleted} GROUP BY source.id`;
  const undecided = (reason: string): Prisma.Sql => Prisma.sql`
    SELECT ${SOURCE}, ${isRipe('first_at')} AS is_ripe, NULL AS count
    FROM rejection_totals JOIN sources source ON id = source_id WHERE reason = ${reason} ${notDeleted}`;
  // A recheck makes events of old requests, whose ids are as old.
  const waiting = (routing: string, rechecked: 'held' | 'events'): Prisma.Sql => Prisma.sql`
    SELECT ${SOURCE}, ${isRipe('received_at')} AS is_ripe, NULL AS count FROM sources source, LATERAL (
      SELECT received_at FROM events WHERE source_id = source.id AND routing = ANY(ARRAY[${routing}::text]) ${forAlerts(Prisma.sql`AND id >= coalesce(
        (SELECT '' FROM rechecks WHERE source_id = source.id AND ${Prisma.raw(rechecked)} > 0 AND stepped_at > ${recent}), ${idFloor('evt', quietSince)})`)}
      ORDER BY routing, id LIMIT 1) first`;

  return {
    endpoint_failing: Prisma.sql`
      SELECT ${ENDPOINT}, failure_streak > 1 AND ${isRipe('failing_since')} AS is_ripe, NULL AS count
      FROM endpoint_states JOIN endpoints endpoint ON id = endpoint_id WHERE failure_streak > 0 AND deleted_at IS NULL`,

    endpoint_paused: Prisma.sql`
      SELECT ${ENDPOINT}, ${isRipe('paused_at')} AS is_ripe, NULL AS count
      FROM endpoints endpoint WHERE paused_at IS NOT NULL AND deleted_at IS NULL`,

    // A delivery whose body cannot be read fails without an attempt, and is counted at the time its request arrived,
    // which after a recheck can be long ago.
    deliveries_failed: Prisma.sql`
      SELECT ${ENDPOINT}, ${isRipe('failed_at')} AS is_ripe, NULL AS count
      FROM endpoints endpoint, LATERAL (
        SELECT coalesce(last_attempt_at, (SELECT received_at FROM events WHERE id = event_id)) AS failed_at
        FROM deliveries WHERE endpoint_id = endpoint.id AND status = ANY(ARRAY['failed']) ORDER BY status, event_id LIMIT 1) oldest
        ${forAlerts(Prisma.sql`, LATERAL (
          SELECT FROM endpoint_counts WHERE endpoint_id = endpoint.id AND at > ${recent} AND failed > 0
          UNION ALL
          SELECT FROM endpoint_counts WHERE endpoint_id = endpoint.id AND failed_unsent > 0 AND endpoint.id = ANY(ARRAY(
            SELECT endpoint_id FROM rechecks JOIN subscriptions USING (source_id) WHERE events > 0 AND stepped_at > ${recent}))
          LIMIT 1) lately`)}`,

    deliveries_retrying: Prisma.sql`
      SELECT ${ENDPOINT}, NULL AS count FROM endpoints endpoint, LATERAL (
        SELECT FROM deliveries WHERE endpoint_id = endpoint.id AND status = ANY(ARRAY['retrying']) ORDER BY status, event_id LIMIT 1) oldest`,

    deliveries_late: Prisma.sql`
      SELECT ${ENDPOINT}, NULL AS count FROM endpoints endpoint, LATERAL (
        SELECT FROM deliveries WHERE endpoint_id = endpoint.id AND due_at < ${new Date(now - LATE_AFTER)}::timestamp ORDER BY due_at LIMIT 1) first
      WHERE paused_at IS NULL AND deleted_at IS NULL`,

    signatures_rejected: rejectedLately('secret'),
    signatures_unusable: rejectedLately('junk'),
    bodies_too_large: rejectedLately('body_too_large'),
    ids_reused: undecided('duplicate_differs'),
    requests_over_limit: undecided('over_limit'),

    rejections_dropped: Prisma.sql`
      SELECT gap.workspace_id, gap.id, source.name, ${isRipe('gap.created_at')} AS is_ripe, count, from_at, to_at
      FROM gaps gap JOIN sources source ON source.id = source_id WHERE cause = ANY(${DROPPED_CAUSES}) ${notDeleted}`,

    // One alert for all of a workspace's sources. It ends after a quiet hour, so that the next outage gets its own.
    requests_missed: Prisma.sql`
      SELECT workspace_id, cause AS id, name, bool_or(${isRipe('gap.created_at')}) AS is_ripe,
        least(coalesce(sum(count), 0), 2e9) AS count, min(from_at) AS from_at, max(to_at) AS to_at
      FROM gaps gap JOIN workspaces workspace ON workspace.id = workspace_id
      WHERE cause = ANY(${MISSED_CAUSES}) ${forAlerts(Prisma.sql`AND updated_at > ${recent}`)} AND deleted_at IS NULL GROUP BY 1, 2, 3`,

    events_held: waiting('held', 'held'),
    events_unrouted: waiting('unrouted', 'events'),

    // Few sources or endpoints to spare are worth telling once, but keep no event from arriving.
    limit_near: Prisma.sql`
      SELECT workspace_id, used.id, workspace.name, true AS is_ripe, least(percent, 100) AS count FROM (
        SELECT workspace_id, 'storage' AS id, 100 * bytes / coalesce(max_stored_bytes, ${RELEVO_MAX_STORED_BYTES}::bigint) AS percent
        FROM workspace_usage JOIN workspaces ON id = workspace_id
        ${forAlerts(Prisma.sql`UNION ALL
        SELECT workspace_id, 'sources', 100 * count(*) / ${RELEVO_MAX_SOURCES}::int FROM sources WHERE deleted_at IS NULL GROUP BY 1
        UNION ALL
        SELECT workspace_id, 'endpoints', 100 * count(*) / ${RELEVO_MAX_ENDPOINTS}::int FROM endpoints WHERE deleted_at IS NULL GROUP BY 1`)}
      ) used JOIN workspaces workspace ON workspace.id = workspace_id WHERE percent >= ${NEAR_PERCENT}::int`,

    source_silent: Prisma.sql`
      SELECT ${SOURCE}, true AS is_ripe, silence / 60 AS count FROM silence_rules rule JOIN sources source ON id = source_id, LATERAL (
        SELECT extract(epoch FROM ${new Date(now)}::timestamp - ${lastHeardSql}) AS silence OFFSET 0) heard
      WHERE silence > seconds AND deleted_at IS NULL`,
  };
}
