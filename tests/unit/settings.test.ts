import { readFileSync } from 'node:fs';
import { parse } from 'dotenv';
import { expect, test } from 'vitest';
import { parseSettings, SETTING_NAMES } from '@/lib/platform/settings';
import { fc, forAll } from '../support/property';

const example = parse(readFileSync('.env.example', 'utf8').replace(/^# (?=[A-Z_]+=)/gm, ''));

test('.env.example lists every setting, and shows the true defaults', () => {
  expect(Object.keys(example)).toEqual(expect.arrayContaining(SETTING_NAMES));
  const withDefaults = Object.keys(parseSettings({})).filter((name) => !/URL$|NETWORKS$|PROXIES$/.test(name));
  const shown = withDefaults.filter((name) => parseSettings({})[name] !== undefined);
  expect(parseSettings(Object.fromEntries(shown.map((name) => [name, example[name]])))).toEqual(parseSettings({}));
});

test.each([
  ['PORT', '70000'],
  ['PORT', '3,000'],
  ['RELEVO_URL', 'relevo.example.com'],
  ['RELEVO_URL', 'http://relevo.example.com'],
  ['RELEVO_URL', 'https://relevo.example.com/app'],
  ['DATABASE_URL', 'mysql://root:hunter2@db/relevo'],
  ['AUTH_SECRET', 'hunter2'],
  ['RELEVO_ENCRYPTION_KEY', 'hunter2'],
  ['INNGEST_BASE_URL', 'inngest:8288'],
  ['INNGEST_SERVE_ORIGIN', 'relevo'],
  ['INNGEST_DEV', 'maybe'],
  ['RELEVO_ALLOWED_NETWORKS', '127.0.0.1'],
  ['RELEVO_ALLOWED_NETWORKS', '10/8'],
  ['RELEVO_RETRY_SCHEDULE', '1m,5'],
  ['RELEVO_RETRY_SCHEDULE', ','],
  ['RELEVO_DELIVERY_TIMEOUT', '10'],
  ['RELEVO_MAX_BODY_BYTES', '10MB'],
  ['RELEVO_INGEST_RATE', '0'],
  ['RELEVO_LOG_LEVEL', 'loud'],
])('%s=%s is refused with its name and the form expected, and no secret is repeated', (name, value) => {
  expect(() => parseSettings({ [name]: value })).toThrow(`${name}: expected`);
  expect(() => parseSettings({ [name]: value })).toThrow(/^(?![^]*hunter2)/);
});

test('any text for any setting is taken, or refused by name', () => {
  const text = fc.oneof(
    fc.string(),
    fc.webUrl(),
    fc.string().map((rest) => `https://${rest}`),
  );
  return forAll(fc.constantFrom(...SETTING_NAMES), text, (name, value) => {
    try {
      parseSettings({ [name]: value });
    } catch (error) {
      expect(error).toMatchObject({ name: 'SetupError', message: expect.stringContaining(name) });
    }
  });
});

test('a setting that needs others names them', () => {
  expect(() => parseSettings({ DATABASE_URL: 'postgres://db/x' })).toThrow(/AUTH_SECRET[^]*RELEVO_ENCRYPTION_KEY/);
  expect(() => parseSettings({ INNGEST_EVENT_KEY: 'k' })).toThrow('INNGEST_SIGNING_KEY: required');
});

test('spaces, letter case and empty values read like clean input', () => {
  const typed = { PORT: ' 3000\r', RELEVO_RETRY_SCHEDULE: '1M, 5 m,30m ,2H,1d,', RELEVO_LOG_LEVEL: 'INFO' };
  expect(parseSettings({ ...typed, DATABASE_URL: '', INNGEST_DEV: 'Off' })).toEqual(parseSettings({}));
});
