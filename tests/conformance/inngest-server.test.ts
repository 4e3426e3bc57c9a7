import { describe, test } from 'vitest';
import { inngestBinary, NO_INNGEST, startInngest } from '../support/inngest-server';
import { schedulerSuite } from './scheduler-suite';

describe.each(['dev', 'start'])('the step functions under a real `inngest %s`', (mode) => {
  if (inngestBinary) schedulerSuite(() => startInngest(mode));
  else test('the conformance suite', ({ skip }) => skip(NO_INNGEST));
});
