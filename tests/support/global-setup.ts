import { embeddedDatabase } from './database';
import { startRelevo } from './relevo';

export default async function makeTemplateDatabase() {
  if (process.env.TEST_TEMPLATE_DIR) return;
  const database = await embeddedDatabase();
  await (await startRelevo({ database })).stop();
  process.env.TEST_TEMPLATE_DIR = database.env.RELEVO_DATA_DIR;
  return database.remove;
}
