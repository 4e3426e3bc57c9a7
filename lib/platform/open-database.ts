import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { checkEncryptionKey } from './check-encryption-key';
import { connection } from './database';
import { openEmbeddedDatabase, type Opener } from './embedded/open-embedded-database';
import { SetupError } from './errors';
import { PrismaClient } from './generated/client';
import { log } from './log';
import { migrate } from './migrate';
import { settings } from './settings';

const OLDEST_VERSION = 15;

async function checkServer(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ version: number; encoding: string; durable: boolean }>(
    `SELECT current_setting('server_version_num')::int / 10000 AS version, current_setting('server_encoding') AS encoding,
       current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off' AS durable`,
  );
  const { version, encoding, durable } = rows[0]!;
  if (version < OLDEST_VERSION) {
    throw new SetupError(`DATABASE_URL: expected PostgreSQL ${OLDEST_VERSION} or later, found ${version}.`);
  }
  if (encoding !== 'UTF8') throw new SetupError(`DATABASE_URL: expected a database in UTF8, found ${encoding}.`);
  if (!durable) log().warn('PostgreSQL has fsync or synchronous_commit off, so a crash can lose accepted events.');
}

async function prepare(address: pg.ClientConfig): Promise<void> {
  const client = new pg.Client({ ...address, connectionTimeoutMillis: 10_000 });
  await client.connect().catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(`Cannot connect to the database (DATABASE_URL): ${error.message || error.code}`);
  });
  try {
    await checkServer(client);
    await migrate(client);
  } finally {
    await client.end();
  }
}

/** Connects, migrates and checks the encryption key. Returns the function that closes the database again. */
export async function openDatabase(opener: Opener): Promise<() => Promise<void>> {
  const { DATABASE_URL } = settings();
  const embedded = DATABASE_URL ? undefined : await openEmbeddedDatabase(opener);
  const address = embedded?.address ?? { connectionString: DATABASE_URL };
  const pool = new pg.Pool({
    ...address,
    max: 10,
    connectionTimeoutMillis: 5000,
    idleTimeoutMillis: 0,
    keepAlive: true,
  });
  // The pool drops an idle connection that breaks, and makes a new one when it is needed.
  pool.on('error', (error) => log().warn({ error }, 'Lost a database connection'));
  const client = new PrismaClient({ adapter: new PrismaPg(pool) });

  const close = async (): Promise<void> => {
    await client.$disconnect();
    await pool.end();
    await embedded?.close();
  };
  try {
    await prepare(address);
    connection().open = { client, pool };
    await checkEncryptionKey();
    return close;
  } catch (error) {
    await close();
    throw error;
  }
}
