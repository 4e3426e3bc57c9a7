import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { filterFields } from '@/lib/endpoints/filter';
import { ruleOf } from '@/lib/entry/actions/routing-form';
import { walk } from '@/lib/payloads/json-body';
import { ANY_ITEM, formatPath, parsePath } from '@/lib/payloads/path';
import { valuePath } from '@/lib/payloads/path-schema';
import { payloadOf } from '@/lib/payloads/payload';
import { parseInput } from '@/lib/platform/input';
import { judgeEvent } from '@/lib/routing/judge-event';
import { RoutedEvent } from '@/lib/routing/routed-event';
import { fc, forAll } from '../support/property';

const read = (body, headers = {}, paths?) =>
  payloadOf({ headers, body: Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)) }, paths);
const takes = (payload, ...conditions) =>
  judgeEvent({ eventTypes: [], conditions }, new RoutedEvent('any', () => payload)) === 'taken';
const nested = (keys, value) => keys.reduceRight((inner, key) => ({ [key]: inner }), value);

function errorOf(schema, input) {
  try {
    parseInput(z.object({ input: schema }), { input });
  } catch (error) {
    return error;
  }
}

const awkward = (minLength) => fc.string({ unit: fc.constantFrom(...'ab01$*.[]"\'\\ ñ/{>-'), minLength, maxLength: 6 });

describe('a path', () => {
  test.each([
    ['$.meta.id', ['meta', 'id']],
    ['.meta[id]', ['meta', 'id']],
    ['events[00].type', ['events', '0', 'type']],
    ['$[1][ 2 ]', ['1', '2']],
    ['$ref.first name', ['$ref', 'first name']],
    [`meta["a.b"]['it\\'s']`, ['meta', 'a.b', "it's"]],
    ['a[*].b.*.c[]', ['a', ANY_ITEM, 'b', ANY_ITEM, 'c', ANY_ITEM]],
  ])('%s is read', (path, steps) => expect(parsePath(path)).toEqual(steps));

  test.each([
    ['$..id', 'A name is missing'],
    ['data.', 'A name is missing'],
    ['$', 'A name is missing'],
    ['items[0', 'not closed'],
    ['items[0]sku', 'a dot is missing'],
    ['meta["a]', 'not closed'],
    ['items[-1]', 'positions from the end'],
    ['items[?(@.qty>1)].sku', 'Filters'],
    ['data. id', 'a space beside a dot'],
    ['{{data.id}}', 'nothing around it'],
    ['/data/id', 'with dots'],
    ['items[*].sku', 'one value is needed'],
    ['a[*][*][*][*][*]', 'at most 4'],
  ])('%s is refused with its cause', (path, cause) => {
    expect(errorOf(valuePath, path)).toMatchObject({ code: 'invalid_path', message: expect.stringContaining(cause) });
  });

  test('can name any key, also where only the levels that it needs are parsed', () =>
    forAll(fc.array(awkward(0), { minLength: 1, maxLength: 4 }), fc.boolean(), (keys, hasRoot) => {
      const plain = formatPath(keys);
      const path = hasRoot ? `$${plain.startsWith('[') ? '' : '.'}${plain}` : plain;
      expect(parsePath(path)).toEqual(keys);
      expect(read(nested(keys, 7), {}, [path]).literalAt(path)).toBe('7');
    }));

  test('of any text is refused, or means the same when written out again', () =>
    forAll(fc.oneof(awkward(0), fc.string()), (text) => {
      const steps = parsePath(text);
      if (Array.isArray(steps)) expect(parsePath(formatPath(steps))).toEqual(steps);
      else expect(errorOf(valuePath, text.trim() === text ? text : '')).toBeDefined();
    }));

  test('that was stored as keys between dots finds what it found', () => {
    const key = fc.oneof(
      fc.constantFrom('$', '*', 'a[0]', 'a[*]', '["a"]'),
      awkward(1).map((key) => key.replaceAll('.', '_')),
    );
    return forAll(fc.array(key, { minLength: 1, maxLength: 3 }), (keys) => {
      const path = keys.join('.');
      // With other values where the present syntax would look.
      const body = { a: ['new'], other: 'new', ...nested(keys, 'old') };
      expect(read(body, {}, [path]).literalAt(path)).toBe(walk(body, keys));
      expect(takes(read(body), { path, operator: 'equals', value: 'old' })).toBe(true);
      expect(takes(read(body), { path, operator: 'equals', value: 'new' })).toBe(false);
    });
  });
});

describe('a condition with [*]', () => {
  test('holds if it does for some item, and its opposite if for none', () => {
    const item = fc.record({ qty: fc.constantFrom(1, '2.00', 3, null, 'x') }, { requiredKeys: [] });
    const orders = fc.array(fc.record({ items: fc.array(item, { maxLength: 3 }) }), { maxLength: 3 });
    return forAll(orders, (orders) => {
      const payload = read({ orders });
      const paths = orders.flatMap(({ items }, at) => items.map((_, index) => `orders.${at}.items.${index}.qty`));
      const holds = (operator, path = 'orders[*].items[*].qty') => takes(payload, { path, operator, value: '2' });
      for (const operator of ['equals', 'contains', 'startsWith', 'greaterThan', 'atMost', 'exists'])
        expect(holds(operator), operator).toBe(paths.some((path) => holds(operator, path)));
      expect([holds('notEquals'), holds('missing')]).toEqual([!holds('equals'), !holds('exists')]);
    });
  });

  test.each([
    ['application/xml', '<order><item><sku>B</sku></item></order>'],
    ['application/xml', '<order><item sku="A"/><item sku="B"/></order>'],
    ['application/x-www-form-urlencoded', 'item[0][sku]=A&item[1][sku]=B'],
    ['application/json', '{"item":{"first":{"sku":"A"},"second":{"sku":"B"}}}'],
  ])('reads %s: %s', (type, body) => {
    const is = (value) =>
      takes(read(body, { 'content-type': type }), { path: 'item[*].sku', operator: 'equals', value });
    expect([is('B'), is('C')]).toEqual([true, false]);
  });

  test('skips no event whose list was too long to read', () => {
    const payload = read({ items: Array(60_000).fill({ sku: 'A' }) });
    for (const operator of ['equals', 'notEquals'])
      expect(takes(payload, { path: 'items[*].sku', operator, value: 'B' })).toBe(true);
  });
});

test('conditions are refused only if no value meets them all', () => {
  const condition = fc.record({
    path: fc.constantFrom('a', '$.a'),
    operator: fc.constantFrom('equals', 'notEquals', 'greaterThan', 'atLeast', 'lessThan', 'atMost', 'missing'),
    value: fc.constantFrom('1', '2', '2.0', '02', 2, '3'),
  });
  const bodies = [undefined, 0, 1, 1.5, 2, '2', '02', 2.5, 3, 4].map((a) => read({ a }));
  return forAll(condition, condition, (...conditions) => {
    if (errorOf(filterFields.conditions, conditions))
      expect(bodies.some((body) => takes(body, ...conditions))).toBe(false);
  });
});

test.each([
  ['a', 'equals', 'MXN', 'equals', 'USD', true],
  ['a', 'atLeast', '100', 'lessThan', '100', true],
  ['a', 'missing', undefined, 'contains', 'x', true],
  ['a', 'equals', 'Straße', 'equals', 'STRASSE', false],
  ['a[*]', 'equals', 'MXN', 'equals', 'USD', false],
])('%s %s %s and %s %s is refused: %s', (path, operator, value, other, otherValue, isRefused) => {
  const conditions = [
    { path, operator, value },
    { path, operator: other, value: otherValue },
  ];
  expect(errorOf(filterFields.conditions, conditions)?.code).toBe(isRefused ? 'conditions_contradict' : undefined);
});

test('a space belongs to a typed event type, unless it stands between dotted ones', () => {
  const moreTypes = 'order created, order.paid refund.* ;Sale No. 1,, order *';
  const { eventTypes } = ruleOf({ text: (name) => (name === 'moreTypes' ? moreTypes : ''), texts: () => [] });
  expect(eventTypes).toEqual(['order created', 'order.paid', 'refund.*', 'Sale No. 1', 'order *']);
});
