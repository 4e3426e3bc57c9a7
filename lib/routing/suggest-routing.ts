import { z } from 'zod';
import { parseInput } from '../platform/input';
import { OWN_TEXT } from '../payloads/field-tree';
import { ANY_ITEM, formatPath, type Step } from '../payloads/path';
import { conditionPath } from '../payloads/path-schema';
import type { Tenant } from '../tenancy/tenant';
import { endpointFields } from '../endpoints/endpoint';
import { payloadsOf, recentEvents } from './recent-events';

const MOST_EVENTS = 2000;
const MOST_TYPES = 100;
const MOST_PATHS = 200;
const DEEPEST_PATH = 5;

export const suggestRoutingInput = z.strictObject({ sourceIds: endpointFields.sourceIds });
export const routingSuggestionsSchema = z.object({
  types: z.array(z.string()).describe('Of the latest 2,000 events, shared among the sources.'),
  paths: z.array(z.string()).describe('In the latest body of each type. An ordering key needs [0] in place of [*].'),
});
export type RoutingSuggestions = z.output<typeof routingSuggestionsSchema>;

/** A list is known by its first item. */
function* pathsIn(value: unknown, parents: Step[] = []): Generator<string> {
  if (typeof value !== 'object' || !value || parents.length === DEEPEST_PATH) return;
  const entries: [Step, unknown][] = Array.isArray(value)
    ? value.slice(0, 1).map((first) => [ANY_ITEM, first])
    : Object.entries(value);
  for (const [step, inner] of entries.slice(0, MOST_PATHS)) {
    const path = formatPath([...parents, step]);
    if (step === OWN_TEXT || !conditionPath.safeParse(path).success) continue;
    yield path;
    yield* pathsIn(inner, [...parents, step]);
  }
}

/** The types and paths that a rule for these sources could name. */
export async function suggestRouting(
  tenant: Tenant,
  input: z.input<typeof suggestRoutingInput>,
): Promise<RoutingSuggestions> {
  const { sourceIds } = parseInput(suggestRoutingInput, input);
  const events = await recentEvents(tenant, sourceIds, Math.floor(MOST_EVENTS / sourceIds.length));
  const types = [...new Set(events.map(({ type }) => type))].slice(0, MOST_TYPES);
  const payloads = await payloadsOf(types.map((type) => events.find((event) => event.type === type)!));

  const paths = new Set<string>();
  for (const payload of payloads.values()) {
    for (const path of pathsIn(payload.fields)) {
      if (paths.size === MOST_PATHS) break;
      paths.add(path);
    }
  }
  return { types: types.filter((type) => type !== null).sort(), paths: [...paths].sort() };
}
