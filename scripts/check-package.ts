// Installs Relevo outside the checkout, from a tarball or, given "git", from the last commit, and uses it there.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { launch, projectDir } from '../tests/support/command';
import { sendWebhook } from '../tests/support/omnibuy';
import { startReceiver } from '../tests/support/receiver';
import { startRelevo } from '../tests/support/relevo';

const folder = mkdtempSync(path.join(tmpdir(), 'relevo-package-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const npm = (cwd, ...args) => execFileSync('npm', [...args, '--loglevel=error'], { cwd, stdio: 'inherit' });

function origin() {
  if (process.argv[2] === 'git') return `git+file://${path.resolve(projectDir)}`;
  npm(projectDir, 'pack', '--pack-destination', folder);
  return `./${readdirSync(folder).find((name) => name.endsWith('.tgz'))}`;
}

writeFileSync(path.join(folder, 'package.json'), '{}');
npm(folder, 'install', '--prefer-offline', '--no-audit', '--no-fund', origin());

const relevo = await startRelevo({
  database: { env: { RELEVO_DATA_DIR: path.join(folder, 'data') } },
  launchServer: (env) => launch(path.join(folder, 'node_modules/.bin/relevo'), ['start'], { env, cwd: folder }),
});
const receiver = await startReceiver();
const api = await relevo.createAccount();

const page = await (await fetch(`${relevo.url}/sign-in`)).text();
assert.match(page, /type="password"/);
for (const [, asset] of page.matchAll(/"(\/_next\/static\/[^"\\]+)"/g)) {
  assert.equal((await fetch(relevo.url + asset)).status, 200, asset);
}
const { id } = await sendWebhook((await api.connect(receiver.url)).source);
assert.equal((await receiver.received(1))[0].headers['webhook-id'], id);

await receiver.close();
assert.equal((await relevo.stop()).code, 0);
console.log('The installed package serves the dashboard and relays an event.');
