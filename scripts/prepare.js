// Builds what the package ships. npm runs this before it packs, and before it installs from a git URL, but also after
// `npm install` in a checkout, where nothing needs building yet.
import { execFileSync } from 'node:child_process';

const { npm_command: command, npm_config_global: isGlobal, INIT_CWD } = process.env;
const isInCheckout = ['install', 'ci'].includes(command) && INIT_CWD === process.cwd() && !isGlobal;

if (!isInCheckout) {
  // The options of a global install would otherwise reach the build's own npm.
  const env = { ...process.env, npm_config_global: 'false' };
  for (const script of [['scripts/make.js', 'dashboard'], ['scripts/unlink-externals.js']]) {
    execFileSync(process.execPath, script, { env, stdio: 'inherit' });
  }
}
