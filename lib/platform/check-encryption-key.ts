import { db } from './database';
import { decrypt, encrypt } from './encryption';
import { SetupError } from './errors';

const name = 'encryption key check';

/** The first start leaves a sealed value behind, and every later one must be able to open it. */
export async function checkEncryptionKey(): Promise<void> {
  await db().installationFact.createMany({ data: { name, value: encrypt(name, name) }, skipDuplicates: true });
  const { value } = await db().installationFact.findUniqueOrThrow({ where: { name } });
  try {
    decrypt(value, name);
  } catch {
    throw new SetupError(
      'RELEVO_ENCRYPTION_KEY does not match this database. Use the key that it was created with; ' +
        'an embedded database keeps its key in keys.json, in the data folder.',
    );
  }
}
