import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ENCRYPTED_COLUMNS, ENCRYPTED_LISTS } from '@/lib/platform/crypto/encrypted-columns';

/** Where each file that calls `encrypt` puts the result. */
const WRITERS = {
  'alerts/channels.ts': ['alert_channels.address', 'alert_channels.secret'],
  'outbox/queue-mail.ts': ['mails.content'],
  'tenancy/idempotency.ts': ['idempotent_calls.answer'],
  'delivery/request-settings.ts': ['request_settings.url'],
  'endpoints/auth.ts': ['endpoints.auth'],
  'endpoints/create-endpoint.ts': ['endpoints.secret'],
  'endpoints/custom-headers.ts': ['endpoints.headers'],
  'endpoints/sealed-url.ts': ['endpoints.sealed_url'],
  'sources/create-source.ts': ['sources.secret'],
  'platform/crypto/rotating-secret.ts': ['sources.previous_secrets', 'endpoints.previous_secrets'],
  'platform/crypto/check-encryption-key.ts': [],
  'platform/crypto/encryption.ts': [],
  'platform/crypto/reencrypt.ts': [],
};

test('whatever calls encrypt writes to a column that a rotation of the key covers', () => {
  const files = readdirSync('lib', { recursive: true }).filter(
    (file) => file.endsWith('.ts') && !file.includes('generated'),
  );
  const callers = files.filter((file) => /\bencrypt\(/.test(readFileSync(`lib/${file}`, 'utf8')));
  expect(callers.sort(), 'Add the column to ENCRYPTED_COLUMNS, and its writer here').toEqual(
    Object.keys(WRITERS).sort(),
  );
  expect(Object.values(WRITERS).flat().sort()).toEqual([...ENCRYPTED_COLUMNS, ...ENCRYPTED_LISTS].sort());
});

test('the list has every column that the schema names for a secret or calls encrypted, and no other', () => {
  const schema = readdirSync('prisma/schema').map((file) => readFileSync(`prisma/schema/${file}`, 'utf8'));
  const columns = [...schema.join('\n').matchAll(/^model \w+ \{([^]*?)@@map\("(\w+)"\)/gm)].flatMap(
    ([, fields, table]) =>
      [...fields.matchAll(/((?: *\/\/\/.*\n)*) +(\w+) +(?:String|Json)\b(?:.*@map\("(\w+)"\))?/g)]
        .filter(([, comment, name]) => /encrypted/i.test(comment) || /secrets?$/i.test(name))
        .map(([, , name, column = name]) => `${table}.${column}`),
  );
  expect(columns.sort()).toEqual([...ENCRYPTED_COLUMNS, ...ENCRYPTED_LISTS].sort());
});
