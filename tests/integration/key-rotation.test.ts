import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { runRelevo } from '../support/command';
import { forThisTest, receiverForTest } from '../support/fixtures';
import { sendWebhook } from '../support/omnibuy';
import { startRelevo } from '../support/relevo';
import { startSmtpServer } from '../support/smtp-server';

test('the encryption key is rotated under traffic, and cannot be dropped while a secret needs it', async () => {
  const smtp = await forThisTest(startSmtpServer());
  const [relevo, receiver] = await Promise.all([forThisTest(startRelevo({ env: smtp.env })), receiverForTest()]);
  const api = await relevo.createAccount();
  const { source, endpoint } = await api.connect(receiver.url);
  await api.patch(`/endpoints/${endpoint.id}`, { headers: { 'x-shop-token': 'kept' } });
  await api.post(`/endpoints/${endpoint.id}/rotate-secret`, {});
  await api.post(`/sources/${source.id}/rotate-secret`, {});

  smtp.isRefusing = true;
  const other = await relevo.createAccount();
  await runRelevo(['workspace', 'suspend', other.workspaceId], { env: relevo.env });

  const oldKey =
    relevo.env.RELEVO_ENCRYPTION_KEY ??
    JSON.parse(await readFile(`${relevo.env.RELEVO_DATA_DIR}/keys.json`)).RELEVO_ENCRYPTION_KEY;
  const newKey = 'a new key of thirty-two characters or more';
  const keys = (current, previous = '') => ({
    RELEVO_ENCRYPTION_KEY: current,
    RELEVO_PREVIOUS_ENCRYPTION_KEY: previous,
  });
  const reencrypt = (given) => runRelevo(['reencrypt', '--json'], { env: { ...relevo.env, ...given } });
  const refused = (words) => ({ code: 1, stderr: expect.stringContaining(words) });

  expect(await reencrypt(keys(newKey, oldKey))).toMatchObject(refused('Start Relevo with the new'));
  await relevo.stop();
  await relevo.start(keys(newKey, oldKey));
  await api.post('/sources', { name: 'Sealed with the new key' });
  expect(await Promise.all([reencrypt(keys(newKey)), reencrypt(keys(oldKey))])).toMatchObject(
    Array(2).fill(refused('unfinished')),
  );

  let result;
  let sent = 0;
  void reencrypt(keys(newKey, oldKey)).then((ended) => (result = ended));
  while (!result) {
    expect(await sendWebhook(source)).toMatchObject({ status: 200 });
    await receiver.received(++sent);
  }
  // Each account's first source, this source's two secrets, the endpoint's two secrets, URL and headers, and the mail.
  expect(result).toMatchObject({ code: 0, stdout: '{"reencrypted":9}\n' });

  await relevo.stop();
  smtp.isRefusing = false;
  await relevo.start(keys(newKey));
  await sendWebhook(source);
  const { headers } = (await receiver.received(sent + 1)).at(-1);
  expect(headers['x-shop-token']).toBe('kept');
  expect(headers['webhook-signature'].split(' ')).toHaveLength(2);
  // A newer mail has the one that waits tried at once.
  await runRelevo(['workspace', 'resume', other.workspaceId], { env: relevo.env });
  await smtp.mailTo(other.email, 2);
  expect(smtp.mailsTo(other.email).map(({ subject }) => subject.split(' is ')[1])).toEqual([
    'suspended',
    'active again',
  ]);
  expect(await reencrypt(keys(oldKey))).toMatchObject(refused('does not match'));
});
