import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { payloadOf } from '@/lib/payloads/payload';
import { readableStart } from '@/lib/payloads/readable-start';
import { fc, forAll } from '../support/property';

const FORM = 'application/x-www-form-urlencoded';
const XML = 'application/xml';
const JSON_TYPE = 'application/json';

function read(body, type, encoding?) {
  const headers = { ...(type && { 'content-type': type }), ...(encoding && { 'content-encoding': encoding }) };
  return payloadOf({ headers, body: Buffer.from(body) });
}

const latin1 = (text) => Buffer.from(text, 'latin1');
const utf16 = (text) => Buffer.from(text, 'utf16le');
const multipart = (...parts) =>
  `${parts.map((part) => `--b\r\nContent-Disposition: form-data; ${part}\r\n`).join('')}--b--\r\n`;

describe('the fields of a body are found', () => {
  const json = '{"order":{"name":"José"}}';
  const xml = '<order><name>José</name></order>';

  test.each([
    ['gzip', gzipSync(json), JSON_TYPE, 'gzip'],
    ['gzip without a type', gzipSync(json), undefined, ' X-GZIP '],
    ['deflate', deflateSync(json), JSON_TYPE, 'deflate'],
    ['deflate without its header', deflateRawSync(json), JSON_TYPE, 'deflate'],
    ['br', brotliCompressSync(json), JSON_TYPE, 'br'],
    ['two encodings', brotliCompressSync(gzipSync(json)), JSON_TYPE, 'gzip, br'],
    ['Latin-1', latin1(json), 'application/json; Charset="ISO-8859-1"'],
    ['UTF-16', utf16(json), 'application/json;charset=utf-16'],
    ['UTF-16 as Java writes it', utf16(`\uFEFF${json}`).swap16(), 'application/json; charset=UTF-16'],
    ['JSON that is declared as a form', json, FORM],
    ['JSON that is declared as XML', json, XML],
    ['UTF-8 JSON that is declared as Latin-1', json, 'text/plain; charset=ISO-8859-1'],
    ['plain JSON that is declared as compressed', json, JSON_TYPE, 'gzip'],
    ['JSON with a malformed type', json, ';;'],
    ["GitHub's form", `payload=${encodeURIComponent(json)}`, FORM],
    ['payload beside other fields', `token=1&payload=${encodeURIComponent(json)}&x=`, FORM],
    ['JSON in the only field', `data=${encodeURIComponent(json)}`, FORM],
    ['JSON in one field of several', 'a=1&order=%7B%22name%22%3A%22Jos%C3%A9%22%7D', FORM],
    ['bracketed keys', 'order%5Bname%5D=Jos%C3%A9', FORM],
    ['dotted keys and a final line break', 'order.name=José\r\n', FORM],
    ['a form in Latin-1', 'order[name]=Jos%E9', `${FORM}; charset=iso-8859-1`],
    ['a compressed form', gzipSync('order[name]=Jos%C3%A9'), FORM, 'gzip'],
    [
      'multipart',
      multipart('name="f"; filename="a.png"\r\n\r\n\0', 'name="order[name]"\r\n\r\nJosé'),
      'multipart/form-data; boundary=b',
    ],
    ['XML', xml, 'text/xml'],
    ['XML below its root', `\n<?xml version="1.0"?><event>${xml}</event>`, 'application/soap+xml'],
    ['XML that names its charset', latin1(`<?xml version="1.0" encoding="ISO-8859-1"?>${xml}`), XML],
    ['XML as .NET writes it', `<?xml version="1.0" encoding="utf-16"?>${xml}`, XML],
    ['XML in UTF-16', utf16(`\uFEFF${xml}`), XML],
    [
      'XML with prefixes and references',
      '<o:order xmlns:o="urn:o"><o:name>\n <![CDATA[Jos]]>&#233;\n</o:name></o:order>',
      XML,
    ],
    ['an attribute', '<order name="José"/>', XML],
  ])('in %s', (_, body, type, encoding?) => {
    expect(read(body, type, encoding).stringAt('order.name')).toBe('José');
  });

  test('with the euro sign of windows-1252', () => {
    expect(read('price=5+%80', `${FORM}; charset=windows-1252`).stringAt('price')).toBe('5 €');
  });

  test('with every digit of a number in a form', () => {
    const payload = read('payload=%7B%22id%22%3A9007199254740993%7D', FORM);
    expect([payload.literalAt('id'), payload.literalAt('payload.id')]).toEqual([
      '9007199254740993',
      '9007199254740993',
    ]);
  });

  test.each([
    ['tags[]=a&tags[]=b', FORM, 'tags', ['a', 'b']],
    ['tags=a&tags=b', FORM, 'tags', ['a', 'b']],
    ['items[0][sku]=a&items[1][sku]=b', FORM, 'items.1.sku', 'b'],
    ['text=%7Bhello%7D', FORM, 'text', '{hello}'],
    ['a=100%&b=%zz', FORM, 'a', '100%'],
    ['__proto__[x]=1', FORM, 'x', undefined],
    ['<o><i><sku>a</sku></i></o>', XML, 'i.0.sku', 'a'],
    ['<o><i><sku>a</sku></i></o>', XML, 'i.1.sku', undefined],
    ['<o><i><sku>a</sku></i><i><sku>b</sku></i></o>', XML, 'o.i.sku', 'a'],
    ['<o><total currency="MXN">5</total></o>', XML, 'total', '5'],
    ['<o><total currency="MXN">5</total></o>', XML, 'total.@currency', 'MXN'],
    ['<s:Envelope xmlns:s="urn:s"><s:Body>x</s:Body></s:Envelope>', XML, 'soap:Envelope.soap:Body', 'x'],
    ['<event><event>paid</event></event>', XML, 'event', 'paid'],
  ])('in %s (%s) at %s', (body, type, path, value) => {
    expect(read(body, type).valueAt(path)).toEqual(value);
  });

  test('in any form as URLSearchParams reads them', () => {
    const value = fc.string({ unit: fc.constantFrom(...'a+%2Bf0C3=é ;') });
    return forAll(value, value, (one, other) => {
      const body = `one=${one}&other=${other}`.replaceAll('é', '%C3%A9');
      expect(read(body, FORM).root).toEqual(Object.fromEntries(new URLSearchParams(body)));
    });
  });
});

describe('a body says why it cannot be read', () => {
  const entities = Array.from({ length: 9 }, (_, level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`);

  test.each([
    ['broken_json', '{"a":', JSON_TYPE],
    ['broken_json', 'payload=%7B%22a', FORM],
    ['broken_xml', '<a><b></a>', XML],
    ['broken_xml', '<!DOCTYPE a [<!ENTITY x SYSTEM "other.txt">]><a>&x;</a>', XML],
    ['broken_xml', `<!DOCTYPE a [<!ENTITY e0 "x">${entities.join('')}]><a>&e9;</a>`, XML],
    ['broken_form', '--b\r\nname', 'multipart/form-data; boundary=b'],
    ['unknown_type', 'a=1', 'text/plain'],
    ['unknown_type', '<a>1</a>', undefined],
    ['unknown_type', gzipSync('{}'), 'application/octet-stream'],
    ['unknown_charset', 'a=1', `${FORM}; charset=ebcdic`],
    ['unknown_encoding', 'x', JSON_TYPE, 'zstd'],
    ['broken_encoding', gzipSync('{"a":1}').subarray(0, 15), JSON_TYPE, 'gzip'],
    ['too_large', gzipSync(Buffer.alloc(10 * 2 ** 20 + 1), { level: 1 }), JSON_TYPE, 'gzip'],
    ['too_large', `<a>${'x'.repeat(2 ** 20)}</a>`, XML],
    ['too_large', `a=${'x'.repeat(2 ** 20)}`, FORM],
    ['too_many_fields', 'a&'.repeat(10_001), FORM],
    ['too_many_fields', `a${'[b]'.repeat(64)}=1`, FORM],
    ['too_many_fields', `a=[${'0,'.repeat(30_000)}0]&`.repeat(2), FORM],
    ['too_many_fields', `<a>${'<b/>'.repeat(20_000)}</a>`, XML],
    ['too_many_fields', '<a>'.repeat(65), XML],
  ])('%s (case %#)', (problem, body, type, encoding?) => {
    expect(read(body, type, encoding)).toMatchObject({ problem, root: undefined });
  });

  test('but an empty one just has no fields', () => {
    expect(read('', JSON_TYPE, 'gzip')).toMatchObject({ problem: undefined, root: undefined });
  });

  test('and never throws, whatever its bytes and headers', () => {
    const pieces = [
      '<a>',
      '</a>',
      '<b c="',
      '"',
      '/>',
      '&',
      '=',
      '[',
      ']',
      '{',
      '}',
      '.',
      '%',
      'payload=',
      '\0',
      '\xff',
      '\xfe',
    ];
    const body = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1 }).map(latin1);
    const type = fc.constantFrom(FORM, XML, JSON_TYPE, 'multipart/form-data', 'text/plain');
    const charset = fc.constantFrom('utf-8', 'utf-16', 'latin1', 'shift_jis', 'iso-2022-kr', 'x-user-defined');
    return forAll(body, type, charset, fc.boolean(), (body, type, charset, isGzip) => {
      const payload = read(isGzip ? gzipSync(body) : body, `${type}; charset=${charset}`, isGzip && 'gzip');
      expect(payload.root === undefined).toBe(payload.problem !== undefined);
    });
  });
});

describe('the readable start of a body', () => {
  const text = Array.from({ length: 5000 }, (_, index) => `línea ${index * 7919}`).join();
  const start = (body, headers) => readableStart({ headers, body }, 4096);

  test.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['br', brotliCompressSync],
  ])('is had from the start of its %s', (encoding, compress) => {
    const shown = start(compress(text).subarray(0, 4097), { 'content-encoding': encoding });
    expect([shown.text.slice(0, 3000), shown.isCut]).toEqual([text.slice(0, 3000), true]);
  });

  test.each(['latin1', 'utf8'])('that is said to be ISO-8859-1 is read from %s', (encoding) => {
    const headers = { 'content-type': 'text/plain; charset=ISO-8859-1' };
    for (const word of ['café', 'contraseña']) expect(start(Buffer.from(word, encoding), headers).text).toBe(word);
  });

  test('is had from a body that is far too large when decompressed', () => {
    const shown = start(gzipSync('a'.repeat(4_000_000)), { 'content-encoding': 'gzip' });
    expect(shown).toEqual({ text: 'a'.repeat(4096), isCut: true });
  });

  test.each([
    { 'content-encoding': 'gzip' },
    { 'content-encoding': 'deflate' },
    { 'content-encoding': 'br' },
    { 'content-type': 'text/plain; charset=utf-16' },
    { 'content-type': 'text/plain; charset=unheard-of' },
  ])('is its bytes if %o is not true', (headers) => {
    for (const plain of ['Not found', 'ok', '{"error":"no"}'])
      expect(start(Buffer.from(plain), headers).text).toBe(plain);
  });
});
