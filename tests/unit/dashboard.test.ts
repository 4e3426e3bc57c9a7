import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageOf } from '@/components/ui/page-links';
import { returnPath } from '@/lib/entry/session/return-path';
import { refreshPace } from '@/lib/entry/dashboard/refresh-pace';
import { knownTimeZone, negotiateLocale } from '@/lib/i18n/locale';
import { replayInput } from '@/lib/replays/replay';
import en from '@/messages/en';

const seeded = { seed: 2, numRuns: 500 };

test('numbered pages show each row once, and an address past either end leads to that end', () => {
  const all = Array.from({ length: 101 }, (_, index) => index);
  expect(['1', '2', '3'].flatMap((page) => pageOf(all, page).rows)).toEqual(all);
  expect([undefined, 'x', '-1', '2.5', '99'].map((page) => pageOf(all, page).place.page)).toEqual([1, 1, 1, 2, 3]);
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

test('the audit log has a word for each kind of replay that can be started, and for no other', () => {
  const kinds = replayInput.options.map(({ shape }) => shape.action.value);
  expect(Object.keys(en.audit.value).sort()).toEqual(
    ['default', 'replaced', 'unchanged', 'full', 'read', ...kinds].sort(),
  );
});

test.each([
  [{ extraAttemptQueued: true }, 1],
  [{ nextAttemptAt: new Date(5000) }, 1],
  [{ nextAttemptAt: new Date(-60_000) }, 5],
  [{ nextAttemptAt: new Date(60_000) }, undefined],
])('a delivery with %o is refreshed every %s seconds, and never while its endpoint is paused', (fields, seconds) => {
  const deliveries = [{ endpointId: 'ep_1', ...fields }];
  expect(refreshPace(deliveries, ['ep_2'], 0)).toBe(seconds);
  expect(refreshPace(deliveries, ['ep_1'], 0)).toBeUndefined();
});
