import { describe } from 'vitest';
import { startInngestStandIn } from '../support/inngest-stand-in';
import { schedulerSuite } from './scheduler-suite';

describe("the step functions, driven by a stand-in for Inngest's server", () => schedulerSuite(startInngestStandIn));
