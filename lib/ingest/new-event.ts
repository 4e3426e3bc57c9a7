import { hash } from 'node:crypto';
import type { HoldReason } from '../events/event';
import type { Row } from '../platform/database';
import { newId } from '../platform/ids';
import { storableText } from '../platform/storable-text';
import type { Facts, Message } from '../providers/provider';
import type { Route } from '../sources/route';

const LONGEST_TEXT = 200;

/** A verified request, ready to be committed. */
export type NewEvent = {
  id: string;
  route: Route;
  message: Message;
  externalId: string;
  type: string | undefined;
  holdReason: HoldReason | undefined;
  endpoints: Row.Endpoint[];
  isTest: boolean;
  receivedAt: number;
};

/** The id as it was written. One that cannot be stored so gets a digest, so that no two ids become one. */
function externalIdOf(id: string | undefined, body: Buffer): string {
  if (id === undefined) return hash('sha256', body);
  const shown = storableText(id, LONGEST_TEXT);
  // Bytes that are not UTF-8 all decode to this one sign, and only the body still tells them apart.
  if (id.includes('\uFFFD')) return `${shown}#${hash('sha256', body)}`;
  return shown === id ? id : `${shown}#${hash('sha256', JSON.stringify(id))}`;
}

function holdReasonOf({ time }: Facts, toleranceSeconds: number | null, receivedAt: number): HoldReason | undefined {
  if (toleranceSeconds === null || time === undefined) return undefined;
  if (time === 'unreadable') return 'unreadable_timestamp';
  return receivedAt - time > toleranceSeconds * 1000 ? 'stale_event' : undefined;
}

export function newEvent(route: Route, message: Message, facts: Facts, receivedAt: number): NewEvent {
  const holdReason = holdReasonOf(facts, route.toleranceSeconds, receivedAt);
  return {
    id: newId('evt', receivedAt),
    route,
    message,
    externalId: externalIdOf(facts.id, message.body),
    type: facts.type && storableText(facts.type, LONGEST_TEXT),
    holdReason,
    endpoints: holdReason ? [] : route.endpoints,
    isTest: false,
    receivedAt,
  };
}
