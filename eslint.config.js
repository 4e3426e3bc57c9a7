import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

// A folder of lib/ may import from its own layer and from those before it.
const LAYERS = [
  ['platform', 'i18n'],
  ['tenancy', 'providers', 'egress'],
  ['sources', 'endpoints', 'events'],
  ['deliveries'],
  ['ingest', 'replays', 'retention', 'alerts', 'listening', 'stats', 'exports', 'workspaces'],
  ['schedulers', 'api', 'actions', 'dashboard', 'auth', 'cli', 'server'],
];

const forbid = (regex, message) => ({ 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] });

const layerRules = LAYERS.slice(0, -1).map((folders, layer) => ({
  files: folders.map((folder) => `lib/${folder}/**`),
  rules: forbid(
    `^(\\.\\./)+(${LAYERS.slice(layer + 1)
      .flat()
      .join('|')})/|^@/(lib|app|components)/`,
    'Imports point down the layers; see docs/architecture.md.',
  ),
}));

export default defineConfig(
  globalIgnores(['.next', 'dist', '.relevo', 'lib/platform/generated', 'next-env.d.ts', 'test-results']),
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
    rules: forbid('prisma|platform/(database|generated)', 'Pages call a function in lib/, never the database.'),
  },
  layerRules,
);
