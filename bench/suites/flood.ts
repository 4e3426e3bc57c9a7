import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { relayLoad, withRelay } from '../support/measure';
import { withPostgres } from '../support/postgres';
import { relevo } from '../support/relays';
import { compare } from '../support/report';
import { memoryMib } from '../support/usage';

const WORKSPACES = 3;
const HEALTHY = { count: 500, perSecond: 50 };

/** The flood comes from a process of its own, so that its work does not show in the healthy workspace's times. */
const floodCase = (postgres, flood) => () =>
  withRelay(relevo({ postgres }), {}, async (relay, sink) => {
    const sources = [];
    while (sources.length < WORKSPACES) {
      const { source } = await (await relay.server.createAccount()).connect(`${sink.url}/hang`);
      sources.push(source);
    }
    await relayLoad(relay, sink, { count: 1000 });
    const idle = await relayLoad(relay, sink, { ...HEALTHY, count: 200 });

    const flooder = fork(new URL('../support/flooder.ts', import.meta.url));
    try {
      flooder.send({ sources, ...flood });
      await once(flooder, 'message');
      await sleep(1000);
      // A refusal of the healthy workspace is a result too.
      const beside = await relayLoad(relay, sink, HEALTHY).catch(({ message }) => ({ arrivalP99: message }));
      flooder.send('stop');
      const [answers] = await once(flooder, 'message');
      const memory = memoryMib(relay.pid, 'VmHWM');
      return { memory, beside: beside.arrivalP99, idle: idle.arrivalP99, answers: JSON.stringify(answers) };
    } finally {
      flooder.kill();
    }
  });

export default function flood() {
  return withPostgres((postgres) =>
    compare(
      `A flood on ${WORKSPACES} workspaces over 96 connections, beside a healthy one at 50 events a second`,
      {
        'Signed 10 MiB bodies, PostgreSQL': floodCase(postgres, { body: 'text' }),
        'Signed 10 MiB bodies, embedded database': floodCase(undefined, { body: 'text' }),
        'Signed 10 MiB bodies of tiny values, PostgreSQL': floodCase(postgres, { body: 'values' }),
        'Unsigned 10 MiB bodies, PostgreSQL': floodCase(postgres, { body: 'text', isJunk: true }),
        'Unsigned 1 KB bodies, PostgreSQL': floodCase(postgres, { body: 'small', isJunk: true }),
      },
      {
        memory: 'Peak memory, MiB',
        beside: 'Healthy arrival p99, ms',
        idle: 'When idle',
        answers: 'Answers to the flood',
      },
    ),
  );
}
