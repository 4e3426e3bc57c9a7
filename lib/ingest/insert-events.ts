import type { Lease } from '../deliveries/claim';
import { weightOf } from '../deliveries/slots';
import { db } from '../platform/database';
import type { NewEvent } from './new-event';

/** `outdated`: the source changed since its route was read, and nothing was written. */
export type InsertResult = 'inserted' | 'duplicate' | 'outdated';

/** `claimed` names the endpoints whose deliveries begin with the lease on them. */
export type EventToInsert = { event: NewEvent; claimed: string[] };

// Sources are locked and events inserted in a fixed order, so that two instances cannot deadlock. The bodies travel as
// one binary value, which is not escaped.
const INSERT_EVENTS = `
  WITH given AS (
    SELECT * FROM json_to_recordset($1::json) AS given (
      id text, source text, revision int, "externalId" text, type text, routing text, hold text, test boolean,
      at timestamp, headers json, start int, size int, weight int, endpoints text[], claimed text[])
  ), source AS (
    SELECT id, workspace_id, revision FROM sources WHERE id = ANY($3::text[]) ORDER BY id FOR SHARE
  ), inserted AS (
    INSERT INTO events (id, workspace_id, source_id, external_id, type, routing, hold_reason, is_test, size, received_at)
    SELECT given.id, workspace_id, source.id, "externalId", type, routing, hold, test IS TRUE, size, at
    FROM given JOIN source ON source.id = given.source AND source.revision = given.revision
    ORDER BY source.id, "externalId" COLLATE "C", given.id COLLATE "C"
    ON CONFLICT (source_id, external_id) DO NOTHING
    RETURNING id, workspace_id
  ), new AS (
    SELECT * FROM given JOIN inserted USING (id)
  ), payloads AS (
    INSERT INTO payloads (event_id, headers, body) SELECT id, headers, substring($2::bytea FROM start FOR size) FROM new
  ), deliveries AS (
    INSERT INTO deliveries (event_id, endpoint_id, workspace_id, status, weight, next_attempt_at, due_at, leased_until, claim)
    SELECT id, endpoint_id, workspace_id, 'pending', weight, at, coalesce(lease.until, at), lease.until, lease.token
    FROM new CROSS JOIN unnest(endpoints) endpoint_id
    LEFT JOIN (VALUES ($4::text, $5::timestamp)) lease (token, until) ON endpoint_id = ANY(claimed)
  )
  SELECT (SELECT json_object_agg(id, revision) FROM source) AS revisions,
    ARRAY(SELECT id FROM given WHERE id NOT IN (SELECT id FROM inserted)) AS skipped`;

/** Writes events, their bodies and their deliveries in one statement. */
export async function insertEvents(batch: EventToInsert[], lease: Lease): Promise<InsertResult[]> {
  let end = 1;
  const rows = batch.map(({ event, claimed }) => {
    const { route, message, endpoints, holdReason } = event;
    const size = message.body.length;
    return {
      id: event.id,
      source: route.id,
      revision: route.revision,
      externalId: event.externalId,
      type: event.type,
      routing: holdReason ? 'held' : endpoints.length > 0 ? 'routed' : 'unrouted',
      hold: holdReason,
      test: event.isTest || undefined,
      at: new Date(event.receivedAt),
      headers: message.headers,
      start: (end += size) - size,
      size,
      weight: weightOf(size),
      endpoints: endpoints.map(({ id }) => id),
      claimed,
    };
  });
  const [{ revisions, skipped }] = await db().$queryRawUnsafe<
    [{ revisions: Record<string, number> | null; skipped: string[] }]
  >(
    INSERT_EVENTS,
    JSON.stringify(rows),
    Buffer.concat(batch.map(({ event }) => event.message.body)),
    [...new Set(rows.map(({ source }) => source))],
    lease.token,
    new Date(lease.until),
  );
  const skippedIds = new Set(skipped);
  return rows.map(({ id, source, revision }) => {
    if (!skippedIds.has(id)) return 'inserted';
    return revisions?.[source] === revision ? 'duplicate' : 'outdated';
  });
}
