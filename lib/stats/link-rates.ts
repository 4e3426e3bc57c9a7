import { ROUTINGS } from '../events/event';
import { byIndex } from '../platform/db/sql';
import { HOUR } from '../platform/duration';
import { idFloor } from '../platform/ids';
import { DELIVERY_STATUSES } from '../queue/delivery-state';
import { sourcesOfDeliveries } from './sources-of-deliveries';

// No totals are kept by link, since every event would pay for them. A link's events are counted in a bounded sample
// of its source's, which is all of them unless the source is busy.

/** How many events and deliveries are read, over all the sources. */
const SAMPLE_ROWS = 3000;
/** A period of a busy source should have at least this many events in the sample. */
const LEAST_IN_PERIOD = 10;
/** Fewer hits than this make a poor estimate, so the link is counted from its endpoint's side too. */
const FEW_HITS = 30;

/** The events that each source received in each hour, by source id. The first hour begins at `from`. */
export type Arrivals = { from: Date; hourly: Map<string, number[]> };
export type Rate = { events: number; isEstimate: boolean };
type Ends = { sourceId: string; endpointId: string };

/** Some hours of one source. `most` limits how many of its events are read. */
type Period = { source: string; endpoints: string[]; from: string; to: string; received: number; most: number };
type Sample = { found: number; taken: Record<string, number> | null };

export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/** Each period is sampled apart, so that a filter changed at noon is not taken to have held all day. */
function periodsOf(links: Ends[], { from, hourly }: Arrivals): Period[] {
  const endpointsOf = new Map<string, string[]>();
  for (const { sourceId, endpointId } of links) {
    if (!endpointsOf.has(sourceId)) endpointsOf.set(sourceId, []);
    endpointsOf.get(sourceId)!.push(endpointId);
  }
  const mostEach = Math.max(1, SAMPLE_ROWS / LEAST_IN_PERIOD / (endpointsOf.size + links.length));
  const floorAt = (hour: number): string => idFloor('evt', new Date(from.getTime() + hour * HOUR));
  const periods: Period[] = [];
  for (const [source, endpoints] of endpointsOf) {
    const hours = hourly.get(source) ?? [];
    const width = Math.ceil(hours.length / mostEach);
    for (let hour = 0; hour < hours.length; hour += width) {
      const received = sum(hours.slice(hour, hour + width));
      if (received > 0)
        periods.push({ source, endpoints, from: floorAt(hour), to: floorAt(hour + width), received, most: 0 });
    }
  }
  return periods;
}

/** Quiet periods are read whole, and the others share the rows that remain. */
function withLimits(periods: Period[]): Period[] {
  const rowsEach = ({ endpoints }: Period): number => 1 + endpoints.length;
  let rowsLeft = SAMPLE_ROWS;
  return periods
    .toSorted((a, b) => a.received * rowsEach(a) - b.received * rowsEach(b))
    .map((period, index) => {
      const share = Math.floor(rowsLeft / (periods.length - index) / rowsEach(period));
      const most = Math.min(period.received, Math.max(1, share));
      rowsLeft -= most * rowsEach(period);
      return { ...period, most };
    });
}

/** The newest events of each period, and how many of them each endpoint took. */
async function sample(periods: Period[]): Promise<Sample[]> {
  if (periods.length === 0) return [];
  return byIndex(
    (tx) => tx.$queryRaw<Sample[]>`
    SELECT cardinality(ids) AS found, (
      SELECT json_object_agg(endpoint_id, count) FROM (
        SELECT endpoint_id, count(*) FROM unnest(ids) id, LATERAL (
          SELECT endpoint_id FROM deliveries WHERE event_id = id AND endpoint_id = ANY(endpoints) OFFSET 0) delivery
        GROUP BY 1) counts) AS taken
    FROM ROWS FROM (json_to_recordset(${JSON.stringify(periods)}::json)
      AS (source text, endpoints text[], "from" text, "to" text, most int)) WITH ORDINALITY, LATERAL (
      SELECT ARRAY(
        SELECT id FROM unnest(${ROUTINGS}::text[]) wanted, LATERAL (
          SELECT id FROM events WHERE routing = ANY(ARRAY[wanted]) AND source_id = source AND id >= "from" AND id < "to"
          ORDER BY routing DESC, id DESC LIMIT most) newest
        ORDER BY id DESC LIMIT most) AS ids OFFSET 0) chosen
    ORDER BY ordinality`,
  );
}

/** Adds to each link how many of its source's events were given a delivery to its endpoint. */
export async function withRates<Link extends Ends>(links: Link[], arrivals: Arrivals): Promise<(Link & Rate)[]> {
  const periods = withLimits(periodsOf(links, arrivals));
  const tallies = new Map(
    links.map((link) => [link.sourceId + link.endpointId, { events: 0, hits: 0, isEstimate: false }]),
  );
  for (const [index, { found, taken }] of (await sample(periods)).entries()) {
    const { source, endpoints, received, most } = periods[index]!;
    const isEstimate = found === most && most < received;
    for (const endpoint of endpoints) {
      const [tally, hits] = [tallies.get(source + endpoint)!, taken?.[endpoint] ?? 0];
      tally.hits += hits;
      tally.events += isEstimate ? (hits * received) / found : hits;
      tally.isEstimate ||= isEstimate;
    }
  }

  const tallyOf = (link: Ends): Rate & { hits: number } => tallies.get(link.sourceId + link.endpointId)!;
  const rare = links.filter((link) => tallyOf(link).isEstimate && tallyOf(link).hits < FEW_HITS);
  const counted = await sourcesOfDeliveries(
    rare.map(({ endpointId }) => endpointId),
    DELIVERY_STATUSES,
    arrivals.from,
  );
  return links.map((link) => {
    const { events, isEstimate } = tallyOf(link);
    const { counts, isWhole } = counted.get(link.endpointId) ?? {};
    const seen = counts?.[link.sourceId] ?? 0;
    return isWhole
      ? { ...link, events: seen, isEstimate: false }
      : { ...link, events: Math.max(seen, Math.round(events)), isEstimate };
  });
}
