import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { query } from './database';
import { freePort } from './ports';
import { until } from './until';

const binaries = spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' }).stdout?.trim() ?? '';

export const hasPostgres = existsSync(path.join(binaries, 'initdb'));

// PostgreSQL refuses to run as root.
function owner() {
  if (process.getuid() !== 0) return {};
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  return { uid: id('-u'), gid: id('-g') };
}

/** A PostgreSQL server of our own, which a test may restart. `settings` are written like `jit=off`. */
export async function startPostgres({ settings = [], parent = tmpdir() } = {}) {
  const folder = mkdtempSync(path.join(parent, 'relevo-postgres-'));
  const options = { ...owner(), cwd: folder, stdio: 'ignore' };
  if (options.uid) chownSync(folder, options.uid, options.gid);
  execFileSync(
    path.join(binaries, 'initdb'),
    ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync'],
    options,
  );

  const port = await freePort();
  const all = [`port=${port}`, 'listen_addresses=127.0.0.1', 'unix_socket_directories=', ...settings];
  let child;
  let exited;
  const kill = () => child.kill('SIGQUIT');
  process.on('exit', kill);

  const server = {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    port,
    folder,
    pid: () => child.pid,
    hasExited: () => child.exitCode !== null || child.signalCode !== null,
    async start() {
      child = spawn(
        path.join(binaries, 'postgres'),
        ['-D', folder, ...all.flatMap((setting) => ['-c', setting])],
        options,
      );
      exited = once(child, 'exit');
      await until(() => query(server.url, 'SELECT 1').catch(() => false), 120_000);
    },
    /** SIGINT is a clean stop, and SIGQUIT a crash. */
    async stop(signal = 'SIGINT') {
      child.kill(signal);
      await exited;
    },
    async close() {
      await server.stop('SIGQUIT');
      process.off('exit', kill);
      rmSync(folder, { recursive: true, force: true });
    },
  };
  await server.start();
  return server;
}
