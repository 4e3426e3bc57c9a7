import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { SHORT_LIVED } from './short-lived.js';

export const projectDir = fileURLToPath(new URL('../..', import.meta.url));

const children = new Set();
process.on('exit', () => children.forEach((child) => child.kill('SIGKILL')));

/** Starts a program with none of the developer's settings, and gathers what it prints. */
export function launch(file, args, { env = {}, cwd = tmpdir(), input = '' } = {}) {
  const { PATH, HOME, TMPDIR } = process.env;
  const child = spawn(file, args, { cwd, env: { PATH, HOME, TMPDIR, ...env } });
  children.add(child);
  const running = { child, stdout: '', stderr: '', hasExited: false };
  child.stdout.setEncoding('utf8').on('data', (text) => (running.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (running.stderr += text));
  child.stdin.on('error', () => undefined).end(input);
  running.exited = once(child, 'close').then(([code]) => {
    children.delete(child);
    running.hasExited = true;
    return { code, stdout: running.stdout, stderr: running.stderr };
  });
  running.stop = (signal = 'SIGTERM') => (child.kill(signal), running.exited);
  return running;
}

// Benchmarks and the long chaos run start Relevo as users do.
const nodeOptions = process.env.VITEST || process.env.TEST_WORKER_INDEX ? SHORT_LIVED : [];

export function launchRelevo(args, options) {
  return launch(process.execPath, [...nodeOptions, `${projectDir}bin/relevo.js`, ...args], options);
}

/** Plain `next start`, as on a host that knows nothing of Relevo. */
export function launchNext(env) {
  return launch(process.execPath, ['node_modules/next/dist/bin/next', 'start', '--hostname', '127.0.0.1'], {
    env: { NEXT_TELEMETRY_DISABLED: '1', ...env },
    cwd: projectDir,
  });
}

/** Runs a `relevo` command to its end. */
export function runRelevo(args, options) {
  return launchRelevo(args, options).exited;
}
