import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { launch, projectDir } from '../support/command';
import { receiverForTest, useRelevo } from '../support/fixtures';

const context = useRelevo();

const hasTools = ['curl', 'jq'].every((tool) => spawnSync(tool, ['--version']).status === 0);
beforeEach(({ skip }) => skip(!hasTools && !process.env.CI, 'The examples need curl and jq.'));

const examplesIn = (page) =>
  [...readFileSync(`${projectDir}docs/${page}`, 'utf8').matchAll(/```sh\n([^]*?)```/g)].map(([, script]) => script);

function shell(script, settings) {
  const home = mkdtempSync(`${tmpdir()}/relevo-examples-`);
  symlinkSync(`${projectDir}bin/relevo.js`, `${home}/relevo`);
  const env = {
    HOME: home,
    PATH: `${home}:${process.env.PATH}`,
    RELEVO_URL: context.relevo.url,
    RELEVO_API_KEY: context.api.apiKey,
    ...settings,
  };
  const running = launch('bash', ['-euo', 'pipefail', '-c', script], { env });
  onTestFinished(() => running.stop('SIGKILL').then(() => rmSync(home, { recursive: true })));
  return running;
}

test("the API page's examples work", async () => {
  const receiver = await receiverForTest();
  const result = await shell(examplesIn('api.md').join('\n'), { ENDPOINT_URL: receiver.url }).exited;
  expect(result).toMatchObject({ code: 0, stdout: expect.stringMatching(/"dlv_[^]*"rpl_/) });
  expect(JSON.parse((await receiver.received(1))[0].body).type).toBe('relevo.test');
});

test("the command line page's examples work", async () => {
  const { source } = await context.api.connect();
  const local = await receiverForTest();
  const settings = { SOURCE_ID: source.id, RELAY_URL: source.url, SECRET: source.secret, LOCAL_URL: local.url };
  const [commands, listen, ...untried] = examplesIn('command-line.md');

  expect(await shell(commands, settings).exited).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('order.paid'),
  });
  shell(`exec ${listen}`, settings);
  expect(JSON.parse((await local.received(1))[0].body).type).toBe('order.paid');
  expect(untried).toEqual([]);
});
