import type { Condition, Filter, Skip } from '../endpoints/filter';
import { compileCondition, holds, type CompiledCondition } from './conditions';
import { isGarbled, type RoutedEvent } from './routed-event';
import { TypePatterns } from './type-patterns';

/** `unreadable` is in place of a skip that would rest on something that could not be read. */
export type Verdict = 'taken' | 'unreadable' | Skip;

// By the lists of a cached route's endpoints, so a rule is compiled once and forgotten with its route.
const compiledTypes = new WeakMap<string[], TypePatterns>();
const compiledConditions = new WeakMap<Condition[], CompiledCondition[]>();

function takesType(eventTypes: string[], event: RoutedEvent): boolean {
  if (eventTypes.length === 0) return true;
  if (!compiledTypes.has(eventTypes)) compiledTypes.set(eventTypes, new TypePatterns(eventTypes));
  return compiledTypes.get(eventTypes)!.matches(event.foldedType);
}

function compiled(conditions: Condition[]): CompiledCondition[] {
  if (!compiledConditions.has(conditions)) compiledConditions.set(conditions, conditions.map(compileCondition));
  return compiledConditions.get(conditions)!;
}

function isTypeUnreadable(event: RoutedEvent): boolean {
  if (event.type) return isGarbled(event.type);
  return event.payload.problem !== undefined || event.payload.isCut;
}

/** What a filter makes of an event. A condition that could not be checked within the limits counts as met. */
export function judgeEvent({ eventTypes, conditions }: Filter, event: RoutedEvent): Verdict {
  let verdict: Verdict = 'taken';
  if (!takesType(eventTypes, event)) {
    if (!isTypeUnreadable(event)) return { reason: 'type' };
    verdict = 'unreadable';
  }
  if (conditions.length === 0) return verdict;
  for (const one of compiled(conditions)) {
    if (holds(one, event) !== false) continue;
    const { condition } = one;
    const hasGarbled = event.fieldsAt(condition.path)!.some((field) => field.isGarbled);
    if (!event.payload.problem && !hasGarbled) return { reason: 'condition', condition };
    verdict = 'unreadable';
  }
  return verdict;
}
