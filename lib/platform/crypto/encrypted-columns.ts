import { db, Prisma, transaction } from '../db/database';

/** Every column that holds what `encrypt` returns, sealed for the row's `id`. A rotation of the key re-encrypts these. */
export const ENCRYPTED_COLUMNS = [
  'sources.secret',
  'endpoints.secret',
  'endpoints.headers',
  'endpoints.auth',
  'endpoints.sealed_url',
  'request_settings.url',
  'alert_channels.address',
  'alert_channels.secret',
  'idempotent_calls.answer',
  'mails.content',
];

/** The same for JSON lists whose items each have such a `secret`. */
export const ENCRYPTED_LISTS = ['sources.previous_secrets', 'endpoints.previous_secrets'];

const PAGE_ROWS = 500;

/** Only the holder of its workspace's lock may change a row of these (queue/locks.ts). */
const NEEDS_WORKSPACE_LOCK = /^(sources|endpoints)\./;

export type EncryptedValue = {
  /** Where it is, for the operator. */
  place: string;
  id: string;
  sealed: string;
  /** Does nothing if the value has changed since it was read. */
  replace: (sealed: string) => Promise<unknown>;
};

export async function* encryptedValues(): AsyncGenerator<EncryptedValue> {
  for (const name of [...ENCRYPTED_COLUMNS, ...ENCRYPTED_LISTS]) {
    const [table, column] = name.split('.').map((part) => Prisma.raw(part));
    const type = Prisma.raw(ENCRYPTED_LISTS.includes(name) ? 'jsonb' : 'text');
    for (let after: string | undefined = ''; after !== undefined;) {
      const rows: { id: string; stored: string | { secret: string }[] }[] = await db().$queryRaw`
        SELECT id, ${column} AS stored FROM ${table}
        WHERE id > ${after} AND ${column}::text NOT IN ('', '[]') ORDER BY id LIMIT ${PAGE_ROWS}`;
      for (const { id, stored } of rows) {
        for (const sealed of Array.isArray(stored) ? stored.map(({ secret }) => secret) : [stored]) {
          // A ciphertext is random base64url, so it occurs once and JSON does not escape it.
          const replace = (resealed: string): Promise<unknown> =>
            transaction(async (tx) => {
              if (NEEDS_WORKSPACE_LOCK.test(name))
                await tx.$executeRaw`
                  SELECT FROM workspaces WHERE id = (SELECT workspace_id FROM ${table} WHERE id = ${id}) FOR NO KEY UPDATE`;
              await tx.$executeRaw`
                UPDATE ${table} SET ${column} = replace(${column}::text, ${sealed}, ${resealed})::${type} WHERE id = ${id}`;
            });
          yield { place: `${name} of ${id}`, id, sealed, replace };
        }
      }
      after = rows.at(-1)?.id;
    }
  }
}
