// Does what `relevo user create` does for each message, or looks for incidents. account-maker.ts starts it.
import { createAccount } from '@/lib/accounts/create-account';
import { watchIncidents } from '@/lib/alerts/watch-incidents';
import { openDatabase } from '@/lib/platform/db/open-database';
import { createApiKey } from '@/lib/tenancy/api-keys';
import { asOperator } from '@/lib/tenancy/tenant';

const opened = openDatabase('command');

process.on('disconnect', () => process.exit());
process.on('message', async (account) => {
  await opened;
  if (account === 'watch') return process.send(await watchIncidents());
  const { userId, workspaceId } = await createAccount(account);
  const apiKey = await createApiKey(asOperator(workspaceId), { name: 'Command line', access: 'full' }, userId);
  process.send({ workspaceId, apiKey });
});
