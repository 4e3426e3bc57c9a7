import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { describe, expect, test } from 'vitest';
import { forwardPath } from '@/lib/destinations/http/forward-path';
import { markOf, refuseLoop, viaHeaders } from '@/lib/destinations/http/loops';
import { StatusLineReader } from '@/lib/destinations/http/status-line';
import { scrub } from '@/lib/destinations/scrub';
import { secretsOfAuth, secretsOfHeaders, secretsOfUrl } from '@/lib/endpoints/secrets';
import { hostOf } from '@/lib/queue/hosts';
import { fc, forAll } from '../support/property';

test('among sources that all lead to each other an event is stored a few times in each, and retries still pass', () => {
  const tokens = Array.from({ length: 20 }, (_, index) => `token ${index}`);
  const events = [{ token: tokens[0], headers: {} }];
  for (const [id, from] of events.entries()) {
    const sent = { ...viaHeaders(markOf(from.token), from.headers), 'webhook-id': `evt_${id}` };
    const headers = Object.fromEntries(Object.entries(sent).map(([name, value]) => [name.toLowerCase(), value]));
    for (const token of tokens) {
      try {
        refuseLoop(token, headers);
        events.push({ token, headers });
      } catch (error) {
        if (error.code !== 'relay_loop') throw error;
      }
    }
  }
  expect(events.length).toBe(1 + 19 * 5);
  for (const { token, headers } of events) refuseLoop(token, headers);
});

test('a final dot makes no other host for the limit on attempts, and a port does', () => {
  const urls = ['https://a.example/x', 'https://A.example.:443/y', 'https://a.example.:8443/'];
  expect(urls.map((url) => hostOf({ id: 'ep_1', url }))).toEqual(['a.example', 'a.example', 'a.example:8443']);
});

describe('a forwarded path', () => {
  test.each([
    ['/hook', '/orders/', '/hook/orders/'],
    ['/hook/', '/a%2Fb?shop=%C3%B1', '/hook/a%2Fb?shop=%C3%B1'],
    ['/hook?key=1', "?note='a'&path=/../x", "/hook?key=1&note='a'&path=/../x"],
    ['/', '//other.test/x', '/other.test/x'],
    ['/hook', '/v1.2/.well-known/a..b', '/hook/v1.2/.well-known/a..b'],
    ['/hook', '/..;/%252e%252e/..\\a/b#c d', '/hook/b%23c%20d'],
  ])('to %s, of %s, is %s', (own, received, sent) => expect(forwardPath(own, received)).toBe(sent));

  test("stays below the endpoint's own path, however a server decodes it", () => {
    const piece = fc.constantFrom(...'/ / .. .. . %2e %2E %2f %5c \\ %25 2e ; ? # @ a ñ \t'.split(' '));
    return forAll(fc.array(piece, { maxLength: 12, size: 'max' }), (pieces) => {
      const sent = forwardPath('/a/hook', `/${pieces.join('')}`);
      expect(sent).toMatch(/^[\x21-\x7e]+$/);
      const [path] = sent.split('?');
      for (const read of [path, unescape(path), unescape(unescape(path))])
        expect(posix.normalize(`${read.replaceAll('\\', '/').replace(/;[^/]*/g, '')}/`)).toMatch(/^\/a\/hook\//);
    });
  });
});

test('the final status line is found however the answer is split into packets', () => {
  const final = 'HTTP/1.1 201 Created at last, after some waiting\r\nA: b\r\n\r\nHTTP/1.1 500 in the body';
  const interim = `\r\nHTTP/1.1 100 Continue\n\nHTTP/1.1 103 Early Hints\r\nLink: ${'x'.repeat(40)} HTTP/1.1 200 \r\n\r\n`;
  return forAll(fc.constantFrom('', interim), fc.infiniteStream(fc.integer({ min: 1, max: 50 })), (before, sizes) => {
    const reader = new StatusLineReader();
    let left = Buffer.from(before + final);
    let found;
    while (!found && left.length > 0) {
      const size = sizes.next().value;
      found = reader.read(left.subarray(0, size));
      left = left.subarray(size);
    }
    expect([found.statusCode, `${found.rest}${left}`]).toEqual([201, final]);
  });
});

describe('a secret in an answer', () => {
  const inJson = (text) => JSON.stringify(text).slice(1, -1);
  const ESCAPES = [
    inJson,
    (text) => inJson(text).replaceAll('/', '\\/'),
    (text) => text.replace(/[^\w ]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    encodeURIComponent,
    (text) => String(new URLSearchParams({ a: text })).slice(2),
    (text) => text.replace(/[&<>"']/g, (sign) => ({ '&': '&amp;', '"': '&quot;' })[sign] ?? `&#${sign.charCodeAt(0)};`),
  ];
  const secrets = fc
    .array(fc.constantFrom(...'abXY09 +/="\'\\&<%-ñ😀'), { minLength: 6, maxLength: 60, size: 'max' })
    .map((signs) => `Key${signs.join('')}z`);
  const escapes = fc.array(fc.constantFrom(...ESCAPES), { maxLength: 2 });
  const echo = (secret, layers) => layers.reduce((text, escape) => escape(text), secret);

  test('is hidden however it was escaped, and the rest stays', () =>
    forAll(secrets, escapes, (secret, layers) => {
      const echoed = echo(secret, layers);
      expect(scrub(`%7B\\n (${echoed}), [${echoed}]`, [secret], false)).toBe('%7B\\n (***), [***]');
    }));

  test('is hidden wherever the answer was cut off', () =>
    forAll(
      secrets,
      fc.constantFrom((text) => text, ...ESCAPES),
      fc.integer({ min: 3, max: 23 }),
      (secret, escape, kept) => {
        expect(scrub(`Got ${escape(secret).slice(0, kept)}`.toWellFormed(), [secret], true)).toBe('Got ***');
      },
    ));

  const ours = [
    ...secretsOfUrl('https://shop.test/orders/Tk9x72Lm?v=2&code=swordfish'),
    ...secretsOfHeaders({ A: 'Bearer abcde', B: '1', C: 'lang=es; session=S3ss10nId' }),
    ...secretsOfAuth({ type: 'basic', username: 'shop', password: 'pw' }),
  ];
  test.each([
    ['Cannot POST /orders/Tk9x72Lm', 'Cannot POST /***'],
    ['No hook Tk9x72Lm, code swordfish', 'No hook ***, code ***'],
    ['Bad token abcde, session S3ss10nId', 'Bad token ***, session ***'],
    ['shop:pw, c2hvcDpwdw==, "pw"', '***, ***, "***"'],
    ['s␀w␀o␀r␀d␀f␀i␀s␀h␀', '***'],
  ])('is found in %j', (answer, shown) => expect(scrub(answer, ours, false)).toBe(shown));

  test('is not seen in ordinary words and numbers', () => {
    const answer = 'The shop has 1 of 2 orders, upwards of abcdef';
    expect(scrub(answer, ours, false)).toBe(answer);
  });
});
