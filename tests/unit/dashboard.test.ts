import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { returnPath } from '@/lib/auth/return-path';
import { bodyPreview, PREVIEW_BYTES } from '@/lib/dashboard/body-preview';
import { knownTimeZone, negotiateLocale } from '@/lib/i18n/locale';

const seeded = { seed: 2, numRuns: 500 };

describe("a body's preview", () => {
  const preview = (text) => bodyPreview(Buffer.from(text), Buffer.byteLength(text));

  test('keeps every digit, escape and repeated key', () => {
    expect(preview('{"a":9007199254740993,"a":1.10E+2,"b":"\\u00e9"}\r\n').text).toBe(
      '{\n  "a": 9007199254740993,\n  "a": 1.10E+2,\n  "b": "\\u00e9"\n}',
    );
  });

  test('indents any JSON in the usual way', () => {
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 5, stringUnit: 'binary' }), (value) => {
        expect(preview(JSON.stringify(value)).text).toBe(JSON.stringify(value, null, 2));
      }),
      seeded,
    );
  });

  test('leaves what is not JSON as it is', () => {
    expect(preview('{a: 1,  b').text).toBe('{a: 1,  b');
  });

  test('stays small for a body of nothing but brackets', () => {
    const half = PREVIEW_BYTES / 2;
    expect(preview('['.repeat(half) + ']'.repeat(half)).text.length).toBeLessThan(30 * PREVIEW_BYTES);
  });

  test('cuts a long body between characters', () => {
    expect(preview('€'.repeat(PREVIEW_BYTES))).toEqual({ text: '€'.repeat(PREVIEW_BYTES / 3), isCut: true });
  });
});

test('the page to return to after sign-in is always on this site', () => {
  expect(returnPath('/events?status=held')).toBe('/events?status=held');
  const piece = fc.constantFrom('/', '\\', '.', '..', '\t', '\n', '%2f', '@', ':', 'https:', 'other.example', '?');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      expect(new URL(returnPath(`/${pieces.join('')}`), 'https://own.example').origin).toBe('https://own.example');
    }),
    { ...seeded, numRuns: 5000 },
  );
});

test.each([
  ['es-MX,es;q=0.9,en;q=0.8', undefined, 'es-MX'],
  ['fr, en;q=0.5, ES-ar;q=0.8', undefined, 'es-AR'],
  ['es;q=0, de', undefined, 'en'],
  ['es-MX,en-GB;q=0.5', 'en', 'en-GB'],
  ['*, !!', 'klingon', 'en'],
  ['', 'es', 'es'],
])('a browser that accepts "%s", with the choice %s, reads %s', (accepted, chosen, locale) => {
  expect(negotiateLocale(accepted, chosen)).toEqual({ language: locale.slice(0, 2), locale });
});

test('an unknown time zone counts as UTC', () => {
  expect(['Europe/Madrid', 'Mars/Olympus', ''].map(knownTimeZone)).toEqual(['Europe/Madrid', 'UTC', 'UTC']);
});
