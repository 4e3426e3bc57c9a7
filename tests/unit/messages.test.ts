import { readdirSync } from 'node:fs';
import { parse, TYPE } from '@formatjs/icu-messageformat-parser';
import { expect, test } from 'vitest';
import { DELIVERY_STATUSES } from '@/lib/queue/delivery-state';
import { FAILURE_CAUSES } from '@/lib/destinations/failure-causes';
import { EVENT_STATUSES, HOLD_REASONS } from '@/lib/events/event';
import { TRUST_BY_REASON } from '@/lib/rejections/rejection';
import { AUDITED_ACTIONS } from '@/lib/tenancy/audited-actions';
import en from '@/messages/en';
import es from '@/messages/es';

function placeholders(parts) {
  return parts.flatMap(({ type, value, options = {}, children = [] }) => [
    ...(type === TYPE.literal || type === TYPE.pound ? [] : [value]),
    ...(type === TYPE.select ? Object.keys(options).map((choice) => `${value}=${choice}`) : []),
    ...placeholders([...children, ...Object.values(options).flatMap((option) => option.value)]),
  ]);
}

/** The messages, with each text replaced by the names of its placeholders. */
function shapeOf(messages) {
  if (typeof messages === 'string') return [...new Set(placeholders(parse(messages)))].sort();
  return Object.fromEntries(Object.entries(messages).map(([key, inner]) => [key, shapeOf(inner)]));
}

test('English and Spanish have the same messages, with the same placeholders', () => {
  expect(shapeOf(es)).toEqual(shapeOf(en));
});

test.each(Object.entries({ en, es }))('every file of messages/%s is loaded', (language, messages) => {
  const files = readdirSync(`messages/${language}`).filter((file) => file.endsWith('.json'));
  expect(
    Object.keys(messages)
      .map((name) => `${name}.json`)
      .sort(),
  ).toEqual(files.sort());
});

test('every audited action has text', () => {
  const groups = Object.entries(en.audit.action);
  const named = groups.flatMap(([noun, verbs]) => Object.keys(verbs).map((verb) => `${noun}.${verb}`));
  expect(named.sort()).toEqual(Object.keys(AUDITED_ACTIONS).sort());
});

test.each([
  ['failure cause', FAILURE_CAUSES, en.deliveries.cause],
  ['delivery status', DELIVERY_STATUSES, en.deliveries.status],
  ['event status', EVENT_STATUSES, en.events.status],
  ['hold reason', HOLD_REASONS, en.events.holdReason],
  ['rejection reason', Object.keys(TRUST_BY_REASON), en.rejections.reason],
])('every %s has text', (_, names, texts) => {
  expect(Object.keys(texts).sort()).toEqual([...names].sort());
});

/** Placeholders that hold a number, though their message does not format them as one. */
const COUNT_NAME = /^(count|total|limit|seconds|minutes|hours|days)$/;
/** A 1 before a plural noun, with at most one word between. The exceptions end in s but are no plurals. */
const ONE_OF_MANY =
  /(?<!(?:of|de) )\b1 (?!(?:of|de|and|y|in|en|to|a|as) )(?:\p{L}+ )?(?!(?:is|was|has|needs|waits|its|this|más|es|tras|antes|después|los|las|sus)(?!\p{L}))\p{L}+s(?!\p{L})/u;

/** Every text that a message gives when all its numbers are 1. */
function textsForOne(parts) {
  return parts.reduce(
    (starts, part) => starts.flatMap((start) => choicesForOne(part).map((choice) => start + choice)),
    [''],
  );
}

function choicesForOne({ type, value, options, children }) {
  if (type === TYPE.literal) return [value];
  if (type === TYPE.tag) return textsForOne(children);
  if (type === TYPE.select) return Object.values(options).flatMap((option) => textsForOne(option.value));
  if (type === TYPE.plural) {
    // A form that was written for one is trusted with its own number, since its verb may end in s too.
    const singular = (options['=1'] ?? options.one)?.value.filter((part) => part.type !== TYPE.pound);
    return textsForOne(singular ?? options.other.value);
  }
  return [type === TYPE.pound || type === TYPE.number || COUNT_NAME.test(value) ? '1' : '…'];
}

function missingPlurals(messages) {
  if (typeof messages !== 'string') return Object.values(messages).flatMap(missingPlurals);
  return textsForOne(parse(messages)).filter((text) => ONE_OF_MANY.test(text));
}

test.each(Object.entries({ en, es }))('no message in %s says "1 events"', (_, messages) => {
  const wrong = ['{count, number} more events', '{n, plural, other {# días}}', '<b>{seconds}</b> seconds'];
  expect(missingPlurals(wrong)).toHaveLength(3);
  expect(missingPlurals(messages)).toEqual([]);
});
