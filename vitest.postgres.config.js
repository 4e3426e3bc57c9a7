// The second pass, on PostgreSQL.
import { defineConfig } from 'vitest/config';
import config from './vitest.config.js';

/** These test signatures, HTTP, mail, access or the command line, and use no SQL that the others do not. */
const SAME_ON_ANY_DATABASE = [
  'tests/conformance/{providers,dialects}.test.ts',
  'tests/integration/{api-contract,client-commands,commands,delivering,documented-examples,egress,mail,receiver-samples}.test.ts',
  'tests/integration/isolation/*.test.ts',
];

const projects = config.test.projects
  .filter(({ test }) => ['integration', 'conformance'].includes(test.name))
  .map((project) => ({ ...project, test: { ...project.test, exclude: SAME_ON_ANY_DATABASE } }));

export default defineConfig({ ...config, test: { ...config.test, projects } });
