import { describe, expect, test } from 'vitest';
import { conditionSchema } from '@/lib/endpoints/filter';
import { OPERATORS } from '@/lib/endpoints/operators';
import { payloadOf } from '@/lib/payloads/payload';
import { judgeEvent } from '@/lib/routing/judge-event';
import { RoutedEvent } from '@/lib/routing/routed-event';
import { fc, forAll } from '../support/property';

const takesType = (pattern, type) =>
  judgeEvent({ eventTypes: [pattern], conditions: [] }, eventOf(type, type ? undefined : '{}')) === 'taken';

function eventOf(type, body) {
  return new RoutedEvent(type, () =>
    body === undefined ? expect.unreachable() : payloadOf({ headers: {}, body: Buffer.from(body) }),
  );
}

function holds(body, path, operator, value) {
  const conditions = [conditionSchema.parse({ path, operator, value })];
  return judgeEvent({ eventTypes: [], conditions }, eventOf('any', body)) === 'taken';
}

describe('a pattern', () => {
  test.each([
    ['order.*', 'order.paid', true],
    ['order.*', 'ORDER.Item.Added', true],
    ['order.*', 'order', false],
    ['order.*', 'orderXpaid', false],
    ['order.*', 'reorder.paid', false],
    ['*.paid', 'invoice.paid', true],
    ['a*a', 'a', false],
    ['(a|b)+', 'a', false],
    ['order.*', null, false],
    ['*', null, true],
    ['ΟΔΟΣ*', 'οδοσα', true],
  ])('%s takes %s: %s', (pattern, type, isTaken) => expect(takesType(pattern, type)).toBe(isTaken));

  test('takes what the same regular expression would', () => {
    const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 7 });
    return forAll(textOf('a', 'B', '.', '*', '*'), textOf('A', 'b', '.'), (pattern, type) => {
      const expression = new RegExp(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '.*')}$`, 'i');
      expect(takesType(pattern, type)).toBe(expression.test(type));
    });
  });
});

describe('a condition', () => {
  test.each([
    ['"MXN "', 'equals', 'mxn', true],
    ['"Straße"', 'equals', 'STRASSE', true],
    ['"cafe\\u0301"', 'equals', 'CAFÉ', true],
    ['"007"', 'equals', '7', false],
    ['"10.50"', 'equals', 10.5, true],
    ['"0.00"', 'notEquals', '0', false],
    ['"403.00"', 'equals', '403', true],
    ['"403.01"', 'equals', '403', false],
    ['["9.90"]', 'contains', '9.9', true],
    ['"12e2"', 'equals', '1200', false],
    ['"+52155"', 'equals', '52155', false],
    ['100', 'equals', '1e2', true],
    ['true', 'equals', 'TRUE', true],
    ['true', 'equals', 1, false],
    ['9007199254740993', 'equals', '9007199254740992', false],
    ['9007199254740993.0', 'equals', '9007199254740993', true],
    ['9007199254740993.5', 'greaterThan', '9007199254740993.4', true],
    ['0.10000000000000000001', 'greaterThan', '0.1', true],
    ['1e400', 'atLeast', '1e400', true],
    ['-0', 'atLeast', '0', true],
    ['0.6', 'greaterThan', '.5', true],
    ['" 15.00"', 'atMost', 15, true],
    ['"abc"', 'lessThan', 1, false],
    ['""', 'lessThan', 1, false],
    ['[1]', 'atLeast', 1, false],
    ['10.50', 'contains', '.50', true],
    ['12345678901234567890', 'startsWith', '1234567890123456789', true],
    ['["VIP", "new"]', 'contains', 'vip', true],
    ['["VIPs", {"vip": 1}, null]', 'contains', 'vip', false],
    ['[9007199254740993]', 'contains', '9007199254740992', false],
    ['["a", 9007199254740992, 9007199254740993]', 'contains', '9007199254740993', true],
    ['null', 'exists', undefined, false],
    ['false', 'exists', undefined, true],
    ['1, "a": 2', 'equals', 2, true],
  ])('on %s, %s %s: %s', (written, operator, value, isMet) => {
    expect(holds(`{"a": ${written}}`, 'a', operator, value)).toBe(isMet);
  });

  test('orders numbers of any size by their digits, however they are written', () => {
    const spellings = [
      (units) => `${units}e-3`,
      (units) => `${units}.000E-3`,
      (units) =>
        `${units < 0n ? '-' : ''}${String(units < 0n ? -units : units)
          .padStart(4, '0')
          .replace(/...$/, '.$&')}`,
    ];
    const spelling = fc.constantFrom(...spellings);
    const near = fc.oneof(fc.bigInt(-2n, 2n), fc.bigInt());
    return forAll(fc.oneof(near), near, spelling, spelling, fc.boolean(), (one, gap, spell, spellOther, isQuoted) => {
      const body = `{"a": ${isQuoted ? `"${spell(one)}"` : spell(one)}}`;
      const expected = { greaterThan: gap < 0n, atLeast: gap <= 0n, lessThan: gap > 0n, atMost: gap >= 0n };
      if (!isQuoted) Object.assign(expected, { equals: gap === 0n, notEquals: gap !== 0n });
      for (const [operator, isMet] of Object.entries(expected))
        expect(holds(body, 'a', operator, spellOther(one + gap)), operator).toBe(isMet);
    });
  });

  test('finds text in any letter case', () => {
    const word = fc.string({ unit: fc.constantFrom(...'aZñÉßΣσςİı'), minLength: 1, maxLength: 5 });
    return forAll(word, word, fc.constantFrom('toUpperCase', 'toLowerCase'), (start, rest, change) => {
      const body = JSON.stringify({ a: (start + rest)[change]() });
      expect([holds(body, 'a', 'startsWith', start), holds(body, 'a', 'contains', rest)]).toEqual([true, true]);
    });
  });

  test('on a missing path is met only by "missing" and "notEquals"', () => {
    const body = fc.oneof(fc.json(), fc.string(), fc.constant('{"a":[]}'));
    const path = fc.constantFrom('no such', 'a.no such', 'constructor.name', '__proto__.toString', 'a.length');
    return forAll(body, path, (body, path) => {
      expect(OPERATORS.filter((operator) => holds(body, path, operator, '0'))).toEqual(['notEquals', 'missing']);
    });
  });

  test.each(['items.0.sku', ' items[0].sku ', '$.items[0].sku'])('reads the path %s', (path) => {
    expect(holds('{"items":[{"sku":"A"}]}', path, 'equals', 'a')).toBe(true);
  });

  test.each([
    ['equals', undefined],
    ['atLeast', '1,500'],
    ['atLeast', '.'],
    ['equals', 2 ** 53 + 2],
  ])('%s %s is refused', (operator, value) => {
    expect(conditionSchema.safeParse({ path: 'a', operator, value }).error.issues[0].path).toEqual(['value']);
  });
});
