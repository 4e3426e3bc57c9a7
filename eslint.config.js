import path from 'node:path';
import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

// Each part of lib/ may import only those before it, so no two can depend on each other.
const PARTS = `
  platform i18n outbox payloads tenancy queue egress providers sources endpoints events routing destinations delivery
  rejections ingest rechecks outages logs replays retention alerts stats exports workspaces accounts schedulers runtime
  entry/api entry/session entry/dashboard entry/server entry/actions entry/cli`
  .trim()
  .split(/\s+/);

const forbid = (regex, message) => ({ 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] });

/** ESLint's own rule matches the text of a path, and would miss `import()`. */
const importOrder = {
  create(context) {
    const { filename } = context;
    const partOf = (file) => {
      const inLib = path.relative(path.join(import.meta.dirname, 'lib'), file).replace(/\.ts$/, '');
      return PARTS.findIndex((part) => `${inLib}/`.startsWith(`${part}/`));
    };
    const own = partOf(filename);
    return {
      Program(node) {
        if (own === -1) context.report({ node, message: 'Give this folder its place in PARTS, in eslint.config.js.' });
      },
      'ImportDeclaration, ImportExpression, ExportNamedDeclaration[source], ExportAllDeclaration'({ source }) {
        if (!source.value?.startsWith('.')) return;
        const other = partOf(path.resolve(path.dirname(filename), source.value));
        if (other > own) context.report({ node: source, message: `${PARTS[own]} may not import ${PARTS[other]}.` });
      },
    };
  },
};

export default defineConfig(
  globalIgnores([
    '.next',
    'dist',
    '.releases',
    '.relevo',
    'lib/platform/generated',
    'next-env.d.ts',
    'test-results',
    'tests/.generated-*',
  ]),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: ['error', 'smart'] } },
  {
    files: ['{app,components,lib}/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  { files: ['{app,components}/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ['{app,components}/**'],
    rules: forbid('prisma|platform/(db|generated)', 'Pages call a function in lib/, never the database.'),
  },
  {
    files: ['lib/**/*.ts'],
    plugins: { relevo: { rules: { 'import-order': importOrder } } },
    rules: {
      'relevo/import-order': 'error',
      ...forbid('^@/(lib|app|components)/', 'Within lib/, import by relative path. It never imports a page.'),
    },
  },
);
