import { describe } from 'vitest';
import { postgresUrl } from '../support/database';
import { twoInstancesSuite } from './two-instances-suite';

describe.skipIf(!postgresUrl)('two instances with the embedded scheduler', () =>
  twoInstancesSuite(async () => undefined),
);
