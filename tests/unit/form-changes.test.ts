import { expect, test } from 'vitest';
import { changesTo, conflictsOf } from '@/lib/entry/dashboard/form-changes';
import { sourceFormValues, sourceInputOf } from '@/lib/entry/dashboard/source-form';

const paid = { path: 'status', operator: 'equals', value: 'paid' };
const large = { path: 'total', operator: 'atLeast', value: 100 };

test.each([
  ['boxes ticked in another order', ['a', 'b'], ['b', 'a', 'a']],
  ["a condition's keys in another order", [paid], [{ value: 'paid', operator: 'equals', path: 'status' }]],
  ['a password left empty', { version: 'abc' }, undefined],
  ['an empty field', null, null],
])('%s is no change', (_, original, wanted) => {
  expect(changesTo({ field: original }, { field: wanted })).toEqual({});
});

test.each([
  ['a cleared field', 'Shop', null],
  ['the last box unticked', ['a'], []],
  ['a mistyped number in an empty field', null, NaN],
  ['a number turned into text', [large], [{ ...large, value: '100' }]],
  ['conditions in another order', [paid, large], [large, paid]],
  ['a new password', { version: 'abc' }, { type: 'basic', username: 'shop', password: 'hush' }],
])('%s is a change', (_, original, wanted) => {
  expect(changesTo({ field: original }, { field: wanted })).toEqual({ field: wanted });
});

test('only a field that both changed, and differently, is a conflict', () => {
  const original = { mine: 1, theirs: 1, alike: 1, both: 1, removed: 1 };
  const changes = changesTo(original, { mine: 2, theirs: 1, alike: 2, both: 2, removed: 2 });
  expect(conflictsOf(original, changes, { mine: 1, theirs: 3, alike: 2, both: 3 })).toEqual({ both: 3, removed: null });
});

test("one of a source's HMAC fields is saved without the others", () => {
  const source = { name: 'Shop', toleranceSeconds: 300, hmac: { header: 'X-Signature', prefix: '' } };
  const edited = { ...source, toleranceSeconds: null, hmac: { ...source.hmac, prefix: 'sha256=' } };
  expect(sourceInputOf(changesTo(sourceFormValues(source), sourceFormValues(edited)))).toEqual({
    toleranceSeconds: null,
    hmac: { prefix: 'sha256=' },
  });
});
