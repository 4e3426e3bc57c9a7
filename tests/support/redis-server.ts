import { spawnSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { launch } from './command';
import { freePort } from './ports';
import { until } from './until';

export const hasRedis = spawnSync('redis-server', ['--version']).status === 0;

export async function startRedis(options = []) {
  const folder = await mkdtemp(path.join(tmpdir(), 'relevo-redis-'));
  const port = await freePort();
  const server = launch('redis-server', ['--bind', '127.0.0.1', '--port', String(port), '--save', '', ...options], {
    cwd: folder,
  });
  await until(() => server.stdout.includes('Ready to accept'));
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    pid: server.child.pid,
    close: () => server.stop('SIGKILL').then(() => rm(folder, { recursive: true, force: true })),
  };
}
