import { describe } from 'vitest';
import { schedulerSuite } from './scheduler-suite';

describe('the embedded scheduler', () => schedulerSuite(async () => undefined));
