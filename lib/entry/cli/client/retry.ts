import { setTimeout as sleep } from 'node:timers/promises';
import type { DeliveryDetail } from '../../../logs/delivery';
import type { Count } from '../../../logs/scan';
import type { Replay } from '../../../replays/replay';
import { Api, inPath, type Json } from './api';
import { outcomeOf } from './events';
import { CommandFailure, EXIT } from './failure';
import { timeSince } from './since';
import { printJson, printTable, showProgress } from './terminal';

const POLL_MS = 200;

type Options = {
  endpoint?: string;
  source?: string;
  status?: string;
  type?: string;
  since?: string;
  all?: boolean;
  dryRun?: boolean;
  json?: boolean;
};

const asText = ({ total, isExact }: Count): string => (isExact ? String(total) : `${total} or more`);

async function retryOne(api: Api, id: string, { json }: Options): Promise<boolean> {
  let delivery = await api.post<DeliveryDetail>(`/deliveries/${inPath(id)}/retry`);
  while (delivery.extraAttemptQueued) {
    await sleep(POLL_MS);
    delivery = await api.get<DeliveryDetail>(`/deliveries/${delivery.id}`);
  }
  const last = delivery.attempts.at(-1);
  if (json) printJson(delivery);
  else console.log(`${delivery.id} is ${delivery.status}${last ? `: ${outcomeOf(last)}` : ''}`);
  return delivery.status === 'succeeded';
}

/** The dashboard's logs have the paths and filters of the API's lists. */
function printResults(api: Api, { results, links }: Json<Replay>): void {
  const labels = { succeeded: 'succeeded', failed: 'failed again', skipped: 'skipped', waiting: 'under way' };
  const found = (Object.keys(labels) as (keyof typeof labels)[]).filter((result) => results?.[result]);
  if (found.length > 0)
    printTable(found.map((result) => [`${results![result]} ${labels[result]}`, api.url + links[result]]));
}

async function retryMatching(
  api: Api,
  { endpoint, source, status, type, since, dryRun, json }: Options,
): Promise<boolean> {
  const filter = { endpointId: endpoint, sourceId: source, status, type, from: await timeSince(since) };
  const count = (to?: string): Promise<Count> =>
    api.post<Count>('/replays/preview', { action: 'retry', filter: { ...filter, to } });
  if (dryRun) {
    const matching = await count();
    if (json) printJson(matching);
    else console.log(`${asText(matching)} would be retried.`);
    return true;
  }

  let replay = await api.post<Replay>('/replays', { action: 'retry', filter });
  if (!json) console.error(`Retrying ${replay.total} as ${replay.id}. It goes on if you press Ctrl+C.`);
  while (replay.status === 'running') {
    await sleep(POLL_MS);
    replay = await api.get<Replay>(`/replays/${replay.id}`);
    showProgress(replay.done, replay.total, replay.status !== 'running');
  }
  const isResend = status?.trim().toLowerCase() === 'succeeded';
  const left = isResend ? { total: 0, isExact: true } : await count(replay.createdAt);
  const attempted = replay.results ? replay.results.succeeded + replay.results.failed : replay.done;
  if (json) printJson({ ...replay, undelivered: left.total, isExact: left.isExact });
  else {
    console.log(`Retried ${attempted} of ${replay.total}. Still undelivered: ${asText(left)}.`);
    printResults(api, replay);
  }
  return replay.status === 'done' && left.total === 0 && !replay.results?.failed;
}

export async function retry(id: string | undefined, options: Options): Promise<void> {
  const { json, dryRun, ...filters } = options;
  const hasFilter = Object.keys(filters).length > 0;
  if (id ? hasFilter || dryRun : !hasFilter)
    throw new CommandFailure(EXIT.usage, "Give either a delivery's id, or a filter such as --status failed or --all.");
  const isDelivered = await (id ? retryOne(new Api(), id, { json }) : retryMatching(new Api(), options));
  if (!isDelivered) process.exitCode = EXIT.failed;
}
