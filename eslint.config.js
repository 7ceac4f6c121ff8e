import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { layering } from './tools/layering.js';

const inside = (parent, parts) => parts.map((part) => `${parent}/${part}`);

/** A folder, or a file, imports only from those before it. */
const LAYERS = [
  'src/limits.ts',
  'src/guesses',
  'src/keys',
  'src/redis',
  'src/syntax',
  'src/index',
  'src/lua',
  ...inside('src/trace', [
    'values',
    'types',
    'heap',
    'interpreter',
    'entry',
    'providers',
    'builtins',
    'evaluator.ts',
    'index.ts',
  ]),
  'src/project',
  ...inside('src/sites', [
    'call-context.ts',
    'model.ts',
    'multi-key.ts',
    'remedies.ts',
    'discovery',
    'guards',
    'record',
    'arguments',
    'server',
    'scripts',
    'commands',
    'clients',
    'queues',
    'libraries',
    'runs',
    'callers',
    'analyse.ts',
    'partial-analysis.ts',
    'accounts.ts',
  ]),
  'src/operations',
  'src/families',
  'rules',
  'src/map',
  'src/migrate',
  'src/eslint',
  'src/cli',
];

/** Other folders reach these through one file. */
const ENTRIES = { 'src/trace': 'src/trace/index.ts' };

export default defineConfig(
  globalIgnores(['coverage/', 'dist/', 'fixtures/']),
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: { eqeqeq: 'error' },
  },
  {
    files: ['**/*.ts'],
    ignores: ['src/**', 'rules/**'],
    extends: [tseslint.configs.recommended],
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
  {
    files: ['test/**'],
    languageOptions: { globals: globals.jest },
  },
  {
    files: ['src/**/*.ts', 'rules/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked, tseslint.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-import-type-side-effects': 'error',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    files: ['src/**/*.ts', 'rules/**/*.ts'],
    plugins: { local: { rules: { layering: layering(import.meta.dirname, LAYERS, ENTRIES) } } },
    rules: { 'local/layering': 'error' },
  },
);
