import { Columns } from '../platform/db/columns';
import { fromMs, hotStatement } from '../platform/db/hot-statement';
import { lockTimeoutOf } from '../platform/db/sql';
import { settings } from '../platform/settings';
import { isFarPastLimit } from '../tenancy/check-room';
import type { Claim } from './claim';
import { STATE_COLUMNS, type DeliveryState } from './delivery-state';
import { TALLY_RECORDED } from './endpoint-tally';
import { queueLocksOf } from './locks';
import { keysOf, unblockFirstOf } from './ordering';
import type { Outcome } from './outcome';
import { endWaitsOf, type EndedWait } from './replay-rows';
import { saveRequestSettings, type RequestSettings } from './save-request-settings';
import { requestJobs } from './scheduler';
import { finishAttempt } from './transitions';
import { addUsageOfJson, ROW_BYTES } from './usage';

/** It leaves out the claim's message, since a result can wait long for the database. */
export type AttemptResult = Pick<Claim, 'eventId' | 'endpointId' | 'workspaceId' | 'lease' | 'kind' | 'state'> & {
  startedAt: number;
  endedAt: number;
  outcome: Outcome;
  sentWith?: RequestSettings;
  /** The replay that the delivery was claimed in, if it has left that during the attempt. */
  leftReplayId?: string | null;
};

type Recorded = { missed: Record<string, DeliveryState | null> | null; hasRecovery: boolean };

// prettier-ignore
const RESULTS = new Columns(6, {
  event: 'text', endpoint: 'text', token: 'text', kind: 'text', at: 'bigint', ms: 'int', code: 'int', error: 'text',
  detail: 'text', answered: 'text', was: 'text', hadExtra: 'text', hadReplay: 'text', becomes: 'text', scheduled: 'int',
  next: 'bigint', extra: 'text', due: 'bigint', replay: 'text', sent: 'text',
});

// Deliveries go on however full their workspace is, so their answers alone could take it far past its limit.
const KEPT_RESPONSE = `CASE WHEN coalesce(octet_length(answered), 0) > ${ROW_BYTES.attempt} AND (
  SELECT ${isFarPastLimit('$4')} FROM endpoints JOIN workspace_usage USING (workspace_id) JOIN workspaces ON workspaces.id = workspace_id
  WHERE endpoints.id = endpoint) THEN left(answered, 100) ELSE answered END`;

// A result is stored only on the state that it was worked out from. Otherwise the present one comes back, or null
// if the claim is lost.
const record = hotStatement<Recorded>(
  'record_attempts',
  ['int', 'text[]', 'text[]', 'bigint', 'jsonb', ...RESULTS.parameterTypes],
  `PERFORM ${lockTimeoutOf('$1')};
  IF $2 <> '{}' THEN PERFORM ${queueLocksOf('unnest($2) endpoint_id')}; END IF;
  WITH result AS (
    SELECT *, ${fromMs('at')} AS started,
      ${ROW_BYTES.attempt} + coalesce(octet_length(response), 0) + coalesce(octet_length(detail), 0) AS bytes
    FROM (SELECT *, ${KEPT_RESPONSE} AS response FROM ${RESULTS.select()} given ORDER BY event, endpoint) sorted
  ), recorded AS (
    UPDATE deliveries SET status = becomes, scheduled_count = scheduled, next_attempt_at = ${fromMs('next')},
      extra_attempt = extra, due_at = ${fromMs('due')}, replay_id = replay, claim = NULL, leased_until = NULL,
      attempt_count = attempt_count + 1, last_attempt_at = started, last_status_code = code, last_error = error,
      had_recovery = had_recovery OR kind = 'recovery', stored_bytes = stored_bytes + bytes
    FROM result
    WHERE event_id = event AND endpoint_id = endpoint
      AND (claim, status, extra_attempt, replay_id) IS NOT DISTINCT FROM (token, was, "hadExtra", "hadReplay")
    RETURNING result.*, workspace_id, attempt_count, had_recovery
  ), logged AS (
    INSERT INTO attempts (event_id, endpoint_id, number, kind, retry, started_at, duration_ms, status_code, error,
      error_detail, response, settings_id)
    SELECT event, endpoint, attempt_count, kind, CASE WHEN kind = 'scheduled' THEN scheduled - 1 END, started, ms, code,
      error, detail, response, sent
    FROM recorded
  ), ${TALLY_RECORDED}, missed AS (
    SELECT event || endpoint || token AS key, (
      SELECT to_json(state) FROM (SELECT ${STATE_COLUMNS} FROM deliveries WHERE event_id = event AND endpoint_id = endpoint AND claim = token) state
    ) AS state
    FROM (SELECT event, endpoint, token FROM result EXCEPT SELECT event, endpoint, token FROM recorded) unrecorded
    WHERE (SELECT count(*) FROM recorded) < cardinality(${RESULTS.parameterOf('event')})
  )
  SELECT json_build_object(
    'missed', (SELECT json_object_agg(key, state) FROM missed),
    'hasRecovery', (SELECT count(recovered_at) > 0 FROM health),
    'usage', (SELECT json_agg(used) FROM (SELECT workspace_id AS workspace, sum(bytes) AS bytes FROM recorded GROUP BY 1) used))
  INTO answer;

  IF $2 <> '{}' THEN ${unblockFirstOf('$2', '$3')}; END IF;
  IF $5 IS NOT NULL THEN ${endWaitsOf('$5', `answer -> 'missed' -> (event || endpoint || token) IS NULL`)}; END IF;
  IF EXISTS (SELECT FROM abandoned_attempts) THEN
    DELETE FROM abandoned_attempts USING ${RESULTS.select('event', 'endpoint', 'token')} result
    WHERE endpoint_id = endpoint AND event_id = event AND claim = token;
  END IF;
  IF json_typeof(answer -> 'usage') = 'array' THEN ${addUsageOfJson(`answer -> 'usage'`)}; END IF`,
);

/** Writes each result whose claim still stands. Returns when each delivery is due again, if it is. */
export async function recordAttempts(
  results: AttemptResult[],
  lockTimeoutMs?: number,
): Promise<(number | undefined)[]> {
  await saveRequestSettings(results);
  const schedule = settings().RELEVO_RETRY_SCHEDULE;
  const waits: (EndedWait & { token: string })[] = [];
  const rows = results.map((result) => {
    const { eventId, endpointId, lease, kind, state, startedAt, endedAt, outcome, leftReplayId } = result;
    const { error, isFinal, retryAt } = outcome;
    const after = finishAttempt(state, { kind, error, isFinal, retryAt, endedAt }, schedule);
    const replay = leftReplayId ?? state.replayId;
    if (replay && replay !== after.replayId)
      waits.push({
        replay,
        event: eventId,
        endpoint: endpointId,
        token: lease.token,
        result: error ? 'failed' : 'succeeded',
      });
    return {
      event: eventId,
      endpoint: endpointId,
      token: lease.token,
      kind,
      at: startedAt,
      ms: Math.max(0, endedAt - startedAt),
      code: outcome.statusCode,
      error,
      detail: outcome.errorDetail,
      answered: outcome.response,
      was: state.status,
      hadExtra: state.extraAttempt,
      hadReplay: state.replayId,
      becomes: after.status,
      scheduled: after.scheduledCount,
      next: after.nextAttemptAt,
      extra: after.extraAttempt,
      due: after.dueAt,
      replay: after.replayId,
      sent: result.sentWith?.id,
    };
  });
  const ordered = keysOf(results.map(({ endpointId, state }) => ({ endpointId, orderKey: state.orderKey })));
  const { missed, hasRecovery } = await record(
    lockTimeoutMs ?? null,
    ...ordered,
    settings().RELEVO_MAX_STORED_BYTES,
    waits.length > 0 ? JSON.stringify(waits) : null,
    ...RESULTS.valuesOf(rows),
  );
  if (hasRecovery) requestJobs();

  const dueTimes = rows.map(({ due }) => due ?? undefined);
  if (!missed) return dueTimes;
  const again: { index: number; result: AttemptResult }[] = [];
  results.forEach((result, index) => {
    const state = missed[result.eventId + result.endpointId + result.lease.token];
    if (state === null) dueTimes[index] = undefined;
    if (!state) return;
    const leftReplayId = result.leftReplayId ?? (state.replayId ? null : result.state.replayId);
    again.push({ index, result: { ...result, state, leftReplayId } });
  });
  // With no timeout, since the others are written and could not be tried again with these.
  const dueAgain = again.length > 0 ? await recordAttempts(again.map(({ result }) => result)) : [];
  again.forEach(({ index }, place) => (dueTimes[index] = dueAgain[place]));
  return dueTimes;
}
