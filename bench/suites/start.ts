// The cold case clones the last commit and installs its packages, from npm's cache where that has them.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { launch, projectDir, runRelevo } from '../../tests/support/command';
import { freePort } from '../../tests/support/ports';
import { until } from '../../tests/support/until';
import { withRelay } from '../support/measure';
import { relevo } from '../support/relays';
import { compare, timed } from '../support/report';

async function commands({ server }, sink) {
  const api = await server.createAccount();
  const { source } = await api.connect(`${sink.url}/hang`);
  const env = { ...server.env, RELEVO_URL: server.url, RELEVO_API_KEY: api.apiKey };
  const succeeding = (args) => () =>
    timed(async () => {
      const { code, stderr } = await runRelevo(args, { env });
      if (code !== 0) throw new Error(stderr);
    });
  const cases = {
    'Node.js alone': () => timed(() => launch(process.execPath, ['-e', '']).exited),
    'relevo --help': succeeding(['--help']),
    'relevo send': succeeding(['send', source.url, '--secret', source.secret]),
    'relevo events list': succeeding(['events', 'list']),
    'relevo retry --all --dry-run': succeeding(['retry', '--all', '--dry-run']),
    'relevo workspace list': succeeding(['workspace', 'list']),
  };
  await compare('Commands, from start to exit', cases, { ms: 'ms' }, 9);
}

async function npmStart(clone) {
  const app = launch('npm', ['start'], { cwd: clone, env: { ...process.env, PORT: String(await freePort()) } });
  const { ms } = await timed(() => until(() => app.hasExited || app.stderr.includes('is ready'), 600_000));
  if (app.hasExited) throw new Error(app.stderr);
  await app.stop();
  return { seconds: ms / 1000 };
}

export default async function start() {
  await withRelay(relevo(), {}, commands);

  const clone = path.join(mkdtempSync(path.join(tmpdir(), 'relevo-start-')), 'clone');
  function cold() {
    rmSync(clone, { recursive: true, force: true });
    execFileSync('git', ['clone', '--quiet', projectDir, clone]);
    return npmStart(clone);
  }
  try {
    const cases = { 'In a new clone': cold, Again: () => npmStart(clone) };
    await compare('npm start until it is ready, on the embedded database', cases, { seconds: 'Seconds' });
  } finally {
    rmSync(path.dirname(clone), { recursive: true });
  }
}
