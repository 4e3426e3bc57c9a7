import { fromMs, hotStatement } from '../platform/hot-statement';
import { messageOf, type Message } from '../providers/provider';
import { newLease, type Claim, type Lane } from './claim';

/** Room for deliveries of one endpoint, in slots. */
export type Grant = Lane & { room: number };

type Claimed = {
  deliveries: (Pick<Claim, 'eventId' | 'endpointId' | 'workspaceId' | 'kind' | 'weight'> & Claim['progress'])[] | null;
  payloads: Record<string, { sourceId: string; headers: string; body: string }>;
  sources: Record<string, Claim['source']>;
  endpoints: Record<string, Claim['endpoint']>;
  unfinished: string[];
};

// The answer is one JSON value, in which an event's body stands once however many endpoints it goes to.
const claim = hotStatement<Claimed>(
  'claim_due',
  ['text[]', 'int[]', 'bigint', 'text', 'bigint', 'int'],
  `WITH due AS (
    SELECT delivery.*, lane.room, sum(weight) OVER (PARTITION BY endpoint_id ORDER BY due_at, event_id) - weight AS ahead
    FROM unnest($1, $2) lane (id, room)
    JOIN endpoints endpoint ON endpoint.id = lane.id AND endpoint.paused_at IS NULL
    CROSS JOIN LATERAL (
      SELECT event_id, endpoint_id, weight, due_at FROM deliveries
      WHERE endpoint_id = lane.id AND due_at <= ${fromMs('$3')}
      ORDER BY due_at LIMIT lane.room FOR UPDATE SKIP LOCKED) delivery
  ), sized AS (
    SELECT *, ahead < room AND sum(weight) FILTER (WHERE ahead < room) OVER (ORDER BY ahead, due_at, event_id, endpoint_id)
      - weight < $6 AS fits
    FROM due
  ), claimed AS (
    UPDATE deliveries delivery SET claim = $4, leased_until = ${fromMs('$5')}, due_at = ${fromMs('$5')} FROM sized
    WHERE fits AND delivery.event_id = sized.event_id AND delivery.endpoint_id = sized.endpoint_id
    RETURNING delivery.event_id AS "eventId", delivery.endpoint_id AS "endpointId", workspace_id AS "workspaceId",
      coalesce(extra_attempt, 'scheduled') AS kind, delivery.weight, status, scheduled_count AS "scheduledCount",
      extract(epoch FROM next_attempt_at) * 1000 AS "nextAttemptAt"
  ), event AS (
    SELECT id, source_id FROM events WHERE id = ANY(ARRAY(SELECT "eventId" FROM claimed))
  )
  SELECT json_build_object(
    'deliveries', (SELECT json_agg(claimed ORDER BY "eventId") FROM claimed),
    'payloads', (
      SELECT json_object_agg(id, json_build_object('sourceId', source_id, 'headers', headers, 'body', encode(body, 'base64')))
      FROM event, LATERAL (SELECT * FROM payloads WHERE event_id = event.id LIMIT 1) payload),
    'sources', (
      SELECT json_object_agg(id, json_build_object('id', id, 'provider', provider, 'secret', secret))
      FROM sources WHERE id = ANY(ARRAY(SELECT DISTINCT source_id FROM event))),
    'endpoints', (
      SELECT json_object_agg(id, json_build_object('id', id, 'url', url, 'secret', secret,
        'previousSecret', previous_secret, 'previousSecretExpiresAt', previous_secret_expires_at AT TIME ZONE 'UTC'))
      FROM endpoints WHERE id = ANY($1)),
    'unfinished', ARRAY(SELECT endpoint_id FROM sized GROUP BY endpoint_id, room HAVING count(*) = room OR NOT bool_and(fits))
  )`,
);

/**
 * Claims what is due for each endpoint, oldest first, as far as its room goes; the last body may overrun it.
 * `unfinished` names the endpoints that may have more.
 */
export async function claimDue(grants: Grant[], now: number): Promise<{ claims: Claim[]; unfinished: string[] }> {
  const lease = newLease(now);
  const { deliveries, payloads, sources, endpoints, unfinished } = await claim(
    grants.map((grant) => grant.endpointId),
    grants.map((grant) => grant.room),
    now,
    lease.token,
    lease.until,
    grants.reduce((sum, grant) => sum + grant.room, 0),
  );

  const messages: Record<string, Message> = {};
  const claims = (deliveries ?? []).map(({ status, scheduledCount, nextAttemptAt, ...delivery }): Claim => {
    const { sourceId, headers, body } = payloads[delivery.eventId]!;
    return {
      ...delivery,
      lease,
      progress: { status, scheduledCount, nextAttemptAt },
      message: (messages[delivery.eventId] ??= messageOf({ headers, body: Buffer.from(body, 'base64') })),
      source: sources[sourceId]!,
      endpoint: endpoints[delivery.endpointId]!,
    };
  });
  return { claims, unfinished };
}
