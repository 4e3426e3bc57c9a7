import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { apiClient } from '../support/api';
import { projectDir } from '../support/command';
import { PASSWORD } from '../support/relevo';
import { SHORT_LIVED } from '../support/short-lived.js';

/** Makes accounts one at a time in a process that stays. `relevo.createAccount` spends a second of CPU on starting one. */
export function startAccountMaker({ env, url }) {
  const child = fork(`${projectDir}tests/e2e/account-maker-main.ts`, {
    cwd: projectDir,
    env: { ...env, RELEVO_LOG_LEVEL: 'error', RELEVO_ALERT_DELAY: '100ms' },
    execArgv: [...SHORT_LIVED, '--import', 'tsx'],
  });
  const exited = once(child, 'exit');
  async function ask(message) {
    child.send(message);
    const [answer] = await Promise.race([
      once(child, 'message'),
      exited.then(() => Promise.reject(new Error('The process that makes accounts has ended.'))),
    ]);
    return answer;
  }
  return {
    async create() {
      const email = `${randomUUID()}@example.com`;
      const account = await ask({ email, password: PASSWORD });
      return { email, ...account, ...apiClient(url, account.apiKey) };
    },
    /** Raises the alerts that the server would raise only after a minute. */
    watchIncidents: () => ask('watch'),
    close: () => (child.kill(), exited),
  };
}
