import type { Database } from '../platform/db/database';
import { abandonAttemptsOf } from './abandoned-attempts';
import type { DeliveryKey } from './delivery-id';
import { IS_OPEN } from './delivery-state';
import type { Selection } from './locks';
import { unblockNext, type OrderedDelivery } from './ordering';
import { endWaits, type EndedWait } from './replay-rows';
import type { UsageChange } from './usage';

const remove = (selected: string): string => `
  WITH attempts AS (DELETE FROM attempts USING ${selected}),
  removed AS (DELETE FROM deliveries USING ${selected} RETURNING deliveries.*),
  abandoned AS (${abandonAttemptsOf('removed')})
  SELECT
    (SELECT coalesce(json_agg(open), '[]') FROM (
      SELECT endpoint_id AS "endpointId", order_key AS "orderKey" FROM removed WHERE order_key IS NOT NULL AND ${IS_OPEN}) open) AS open,
    (SELECT coalesce(json_agg(wait), '[]') FROM (
      SELECT replay_id AS replay, event_id AS event, endpoint_id AS endpoint, 'skipped' AS result FROM removed WHERE replay_id IS NOT NULL) wait) AS waits,
    (SELECT coalesce(json_agg(freed), '[]') FROM (
      SELECT workspace_id AS workspace, -sum(stored_bytes) AS bytes FROM removed GROUP BY 1) freed) AS usage`;

const OF_EVENTS = remove('unnest($1::text[]) event WHERE event_id = event');
const OF_KEYS = remove(
  `json_to_recordset($1::json) AS key ("eventId" text, "endpointId" text) WHERE event_id = "eventId" AND endpoint_id = "endpointId"`,
);

type Removed = { open: OrderedDelivery[]; waits: EndedWait[]; usage: UsageChange[] };

const keyOf = ({ eventId, endpointId }: DeliveryKey): DeliveryKey => ({ eventId, endpointId });

/** Deletes deliveries that `lockDeliveries` has locked, with their attempts. Returns what to take off the usage. */
export async function removeDeliveries(selection: Selection, tx: Database): Promise<UsageChange[]> {
  const [sql, given] =
    'keys' in selection ? [OF_KEYS, JSON.stringify(selection.keys.map(keyOf))] : [OF_EVENTS, selection.eventIds];
  const [{ open, waits, usage }] = await tx.$queryRawUnsafe<[Removed]>(sql, given);
  await endWaits(waits, tx);
  await unblockNext(open, tx);
  return usage;
}
