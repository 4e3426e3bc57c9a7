import { describe, test } from 'vitest';
import { launchNext } from '../support/command';
import { inngestBinary, NO_INNGEST, startInngest } from '../support/inngest-server';
import { schedulerSuite } from './scheduler-suite';
import { twoInstancesSuite } from './two-instances-suite';

describe.each(['dev', 'start'])('the step functions under a real `inngest %s`', (mode) => {
  if (inngestBinary) schedulerSuite(() => startInngest(mode));
  else test('the conformance suite', ({ skip }) => skip(NO_INNGEST));
});

describe.each([
  ['`relevo start`', undefined],
  ['plain `next start`', launchNext],
])('two instances of %s under a real Inngest server', (_, launchServer) => {
  if (inngestBinary) twoInstancesSuite(() => startInngest('start'), launchServer);
  else test('alerts, listen and retention', ({ skip }) => skip(NO_INNGEST));
});
